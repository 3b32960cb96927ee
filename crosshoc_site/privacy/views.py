from functools import partial

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from crosshoc_site.foundation.accounts.authentication import MemberRequest
from crosshoc_site.foundation.accounts.forms import PasswordForm
from crosshoc_site.foundation.files.spreadsheets import download
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.forms import posted, refusals_shown_on
from crosshoc_site.foundation.web.http import see_other
from crosshoc_site.privacy import erasing, exporting
from deck import credit


@login_required
def export_account(request: MemberRequest) -> HttpResponseBase:
    form = PasswordForm(request.user, posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            limits.EXPORTS.take_for(request)
            return download("crosshoc-data.zip", partial(exporting.write, request.user))
    return render(request, "account/export.html", {"form": form})


@login_required
def delete_account(request: MemberRequest) -> HttpResponse:
    form = PasswordForm(request.user, posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            erasing.erase(request.user)
            auth.logout(request)
            messages.success(request, "Your account is deleted.")
            return see_other("/")
    context = {
        "form": form,
        "obstacle": erasing.obstacle_for(request.user),
        "credit_cents": credit.balance_of(request.user.pk),
    }
    return render(request, "account/delete.html", context)
