from typing import Any

from allauth.account import views as allauth_views
from allauth.mfa.utils import is_mfa_enabled
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError, transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_POST

from crosshoc_site.foundation.accounts import addresses, services, tokens
from crosshoc_site.foundation.accounts.adapter import AFTER_MAILED_LINK
from crosshoc_site.foundation.accounts.authentication import MemberRequest
from crosshoc_site.foundation.accounts.forms import JUST_TAKEN, EmailForm, ProfileForm, ResetForm
from crosshoc_site.foundation.accounts.models import Mascot, User, mascot_url
from crosshoc_site.foundation.web.edits import check_unchanged
from crosshoc_site.foundation.web.forms import posted, refusals_shown_on
from crosshoc_site.foundation.web.http import local_address
from crosshoc_site.foundation.web.refusals import NotAllowed


class SignupView(allauth_views.SignupView):
    def form_valid(self, form: Any) -> Any:
        try:
            with refusals_shown_on(form):
                return super().form_valid(form)
        except IntegrityError:
            form.add_error(None, JUST_TAKEN)
        return self.form_invalid(form)


@method_decorator(login_required, name="dispatch")
class ConfirmEmailView(allauth_views.ConfirmEmailView):
    """Only for its own account, or a click on a stranger's link would give the address away."""

    def get_object(self, queryset: Any = None) -> Any:
        confirmation = super().get_object()  # type: ignore[no-untyped-call]
        owner = confirmation.email_address.user
        if owner != self.request.user:
            raise NotAllowed(f"This link is for {owner}. If that is you, sign in as {owner} first.")
        return confirmation


def reset_password(request: HttpRequest) -> HttpResponse:
    form = ResetForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            addresses.send_reset_links(request, form.cleaned_data["email"])
            then = request.POST.get("next") or request.GET.get("next")
            request.session[AFTER_MAILED_LINK] = local_address(then, "")
            return redirect("account_reset_password_done")
    return render(request, "account/password_reset.html", {"form": form})


@login_required
def change_email(request: MemberRequest) -> HttpResponse:
    """In place of allauth's page, which drops an unverified address before it has another."""
    form = EmailForm(request.user, posted(request))
    if form.is_valid():
        addresses.change(request.user, form.cleaned_data["email"])
        messages.success(request, "Your mail address is changed.")
        return redirect("profile")
    return render(request, "account/email.html", {"form": form})


@login_required
def verify_email(request: MemberRequest) -> HttpResponse:
    then = local_address(request.GET.get("next"), reverse("profile"))
    if services.has_verified_email(request.user):
        return redirect(then)
    form = Form(posted(request))
    if form.is_valid() and request.user.email:
        with refusals_shown_on(form):
            addresses.send_verification(request, request.user)
            request.session[AFTER_MAILED_LINK] = then
            messages.success(request, f"The link is on its way to {request.user.email}.")
            return redirect(request.get_full_path())
    return render(request, "account/verify.html", {"form": form})


@login_required
def profile(request: MemberRequest) -> HttpResponse:
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = ProfileForm(request.user, *sent)
    if form.is_valid():
        with refusals_shown_on(form), transaction.atomic():
            user = User.objects.select_for_update(no_key=True).get(pk=request.user.pk)
            check_unchanged(form, ProfileForm(user))
            services.update_profile(user, **form.cleaned_data)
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
