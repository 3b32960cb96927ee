from typing import Any

from allauth.account import views as allauth_views
from allauth.decorators import rate_limit
from allauth.mfa.utils import is_mfa_enabled
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from crosshoc_site.accounts import services, tokens
from crosshoc_site.accounts.adapter import AFTER_MAILED_LINK
from crosshoc_site.accounts.authentication import MemberRequest
from crosshoc_site.accounts.forms import JUST_TAKEN, EmailForm, ProfileForm
from crosshoc_site.accounts.models import Mascot, mascot_url
from crosshoc_site.common.forms import posted, refusals_shown_on
from crosshoc_site.common.http import local_address


class SignupView(allauth_views.SignupView):
    def form_valid(self, form: Any) -> Any:
        try:
            return super().form_valid(form)
        except IntegrityError:
            form.add_error(None, JUST_TAKEN)
            return self.form_invalid(form)


class PasswordResetView(allauth_views.PasswordResetView):
    def get_success_url(self) -> str:
        """Say that mail is on its way. `next` has to wait until its link has been used."""
        self.request.session[AFTER_MAILED_LINK] = self.get_next_url()  # type: ignore[no-untyped-call]
        return reverse("account_reset_password_done")


@login_required
@rate_limit(action="manage_email")  # type: ignore[untyped-decorator]
def change_email(request: MemberRequest) -> HttpResponse:
    """In place of allauth's page, which drops an unverified address before it has another."""
    form = EmailForm(request.user, posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            services.set_email(request.user, form.cleaned_data["email"])
            messages.success(request, "Your mail address is changed.")
            return redirect("profile")
    return render(request, "account/email.html", {"form": form})


@login_required
@rate_limit(action="manage_email")  # type: ignore[untyped-decorator]
def verify_email(request: MemberRequest) -> HttpResponse:
    then = local_address(request.GET.get("next"), reverse("profile"))
    if services.has_verified_email(request.user):
        return redirect(then)
    if request.method == "POST" and request.user.email:
        request.session[AFTER_MAILED_LINK] = then
        services.send_verification(request, request.user)
        messages.success(request, f"The link is on its way to {request.user.email}.")
        return redirect(request.get_full_path())
    return render(request, "account/verify.html")


@login_required
def profile(request: MemberRequest) -> HttpResponse:
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = ProfileForm(request.user, *sent)
    if form.is_valid():
        with refusals_shown_on(form):
            services.update_profile(request.user, **form.cleaned_data)
            messages.success(request, "Your profile is saved.")
            return redirect("profile")
    mascots = [(mascot, mascot_url(mascot)) for mascot in Mascot]
    context = {
        "form": form,
        "mascots": mascots,
        "has_two_factors": is_mfa_enabled(request.user),
        "token_count": tokens.count_for(request.user),
    }
    return render(request, "account/profile.html", context)


@require_POST
@login_required
def revoke_tokens(request: MemberRequest) -> HttpResponse:
    tokens.revoke_all(request.user)
    messages.success(request, "Your programs are signed out.")
    return redirect("profile")
