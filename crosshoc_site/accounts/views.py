from typing import Any

from allauth.account import views as allauth_views
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError
from django.http import HttpResponse
from django.shortcuts import redirect, render

from crosshoc_site.accounts import services
from crosshoc_site.accounts.authentication import MemberRequest
from crosshoc_site.accounts.forms import JUST_TAKEN, ProfileForm
from crosshoc_site.accounts.models import Mascot, mascot_url
from crosshoc_site.common.errors import BadInput


class SignupView(allauth_views.SignupView):
    def form_valid(self, form: Any) -> Any:
        try:
            return super().form_valid(form)
        except IntegrityError:
            form.add_error(None, JUST_TAKEN)
            return self.form_invalid(form)


@login_required
def profile(request: MemberRequest) -> HttpResponse:
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = ProfileForm(request.user, *posted)
    if form.is_valid():
        try:
            services.update_profile(request.user, **form.cleaned_data)
        except BadInput as refusal:
            form.add_error("username", refusal.message)
        else:
            messages.success(request, "Your profile is saved.")
            return redirect("profile")
    mascots = [(mascot, mascot_url(mascot)) for mascot in Mascot]
    return render(request, "account/profile.html", {"form": form, "mascots": mascots})
