from typing import Any, ClassVar, cast
from uuid import uuid4

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.admin.mixins import ReadOnly, admin_page
from crosshoc_site.foundation.web.money import in_cents, money, validate_amount
from crosshoc_site.foundation.web.refusals import Refusal
from deck import credit
from deck.admin.shared import back_or, csv_export, customer, in_money
from deck.models import CreditEntry


class GrantForm(forms.Form):
    member = forms.CharField(max_length=254, help_text="Their username or mail address.")
    amount = forms.DecimalField(
        max_digits=9,
        decimal_places=2,
        validators=[validate_amount],
        help_text="A negative amount takes credit back.",
    )
    note = forms.CharField(max_length=200, help_text="The member sees this.")
    # Made with the form, so that sending the form twice grants once.
    key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)

    def clean_member(self) -> User:
        name = self.cleaned_data["member"]
        if not (
            user := User.objects.filter(Q(username__iexact=name) | Q(email__iexact=name)).first()
        ):
            raise forms.ValidationError("No member has that name or address.")
        return user

    def clean_amount(self) -> int:
        if not (cents := in_cents(self.cleaned_data["amount"])):
            raise forms.ValidationError("Enter an amount other than 0.")
        return cents


def _member_named_in(request: HttpRequest) -> User | None:
    """By id, which keeps usernames out of addresses and logs."""
    try:
        return User.objects.filter(pk=int(request.GET.get("user", ""))).first()
    except ValueError:
        return None


@admin.register(CreditEntry)
class CreditAdmin(ReadOnly, admin.ModelAdmin[CreditEntry]):
    actions = [
        csv_export(
            {"at": "created_at", "member": "user.username", "amount": "cents", "note": "note"}
            | {"balance": "balance_cents", "order": "order_id"}
        )
    ]
    readonly_fields: ClassVar[Any] = [
        "created_at",
        customer("user"),
        in_money("cents", "amount"),
        in_money("balance_cents", "balance"),
        "note",
        "by",
    ]
    fields = list_display = readonly_fields
    list_select_related = ["user", "by"]
    search_fields = ["user__username", "user__email", "note"]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("deck.add_creditentry")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = GrantForm(request.POST or None, initial={"member": _member_named_in(request)})
        if form.is_valid():
            chosen, by = form.cleaned_data, cast(User, request.user)
            try:
                entry = credit.grant(
                    chosen["member"],
                    chosen["amount"],
                    chosen["note"],
                    key=str(chosen["key"]),
                    by=by,
                )
            except Refusal as refusal:
                form.add_error("amount", refusal.message)
            else:
                self.message_user(request, f"{entry.user} now has {money(entry.balance_cents)}.")
                return back_or(request, "admin:deck_creditentry_changelist")
        return admin_page(
            request,
            "admin/deck/grant.html",
            CreditEntry,
            {"title": "Grant store credit", "form": form},
        )
