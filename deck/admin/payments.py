from decimal import Decimal
from typing import Any, ClassVar, cast
from uuid import uuid4

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from crosshoc_site.accounts.models import User
from crosshoc_site.common.admin import ReadOnly, admin_page
from crosshoc_site.common.errors import Refusal
from crosshoc_site.common.templatetags.ui import dollars
from deck import refunds
from deck.admin.shared import csv_export, in_dollars, link_to
from deck.models import Payment, Refund
from deck.money import amount

OUTCOMES: dict[str, tuple[str, int]] = {
    Refund.State.SENT: ("{} is refunded.", messages.SUCCESS),
    Refund.State.WAITING: (
        "Stripe did not answer. The refund of {} is saved and will be sent; do not enter it again.",
        messages.WARNING,
    ),
    Refund.State.REFUSED: (
        "Stripe refused to refund {}. Orders to review says why.",
        messages.ERROR,
    ),
}


@admin.display(description="paid", ordering="amount_cents")
def paid(payment: Payment) -> str:
    return amount(payment.amount_cents or 0, payment.currency)


@admin.display(description="")
def settle_link(payment: Payment) -> str:
    if not payment.pk or payment.revoked_at:
        return "Revoked" if payment.revoked_at else ""
    address = reverse("admin:deck_payment_refund", args=[payment.pk])
    return format_html(
        '<a class="button" href="{}">{}</a>',
        address,
        "Accept or refund…" if payment.is_held else "Refund…",
    )


class RefundForm(forms.Form):
    amount = forms.DecimalField(
        min_value=Decimal("0.01"),
        max_digits=9,
        decimal_places=2,
        help_text="In dollars. Refunding all of it ends the lease; a part leaves it running.",
    )
    # Made with the form, so that sending the form twice refunds once.
    key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)


class RefundInline(ReadOnly, admin.TabularInline[Refund, Payment]):
    model = Refund
    readonly_fields: ClassVar[Any] = [
        "created_at",
        in_dollars("amount_cents", "amount"),
        "state",
        "by",
    ]
    fields = readonly_fields


@admin.register(Payment)
class PaymentAdmin(ReadOnly, admin.ModelAdmin[Payment]):
    actions = [
        csv_export(
            {"receipt": "number", "paid at": "paid_at", "member": "order.user.username"}
            | {"amount": "amount_cents", "refunded": "refunded_cents", "kept": "kept_cents"}
            | {"currency": "currency", "dispute": "dispute", "held": "is_held", "order": "order_id"}
            | {"reference": "reference", "real money": "order.is_live"}
        )
    ]
    date_hierarchy = "paid_at"
    view_on_site = False
    inlines = [RefundInline]
    list_display = [
        "number",
        "member",
        paid,
        in_dollars("refunded_cents", "refunded"),
        "dispute",
        "paid_at",
        settle_link,
    ]
    list_filter = ["is_held", "dispute", "order__is_live"]
    list_select_related = ["order__user"]
    ordering = ["-paid_at", "-id"]
    search_fields = ["reference", "payment_intent", "order__user__username", "order__user__email"]
    readonly_fields: ClassVar[Any] = [
        "its_order",
        "member",
        paid,
        in_dollars("refunded_cents", "refunded"),
        in_dollars("refunding_cents", "on its way back"),
        "dispute",
        "is_held",
        "paid_at",
        "reference",
        "payment_intent",
        settle_link,
    ]
    fields = readonly_fields

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.refund_page)
        return [
            path("<int:payment_id>/refund/", view, name="deck_payment_refund"),
            *super().get_urls(),
        ]

    def member(self, payment: Payment) -> str:
        return str(payment.order.user)

    @admin.display(description="order")
    def its_order(self, payment: Payment) -> str:
        return link_to(payment.order)

    def refund_page(self, request: HttpRequest, payment_id: int) -> HttpResponse:
        if not request.user.has_perm("deck.add_refund"):
            raise PermissionDenied
        payment = get_object_or_404(Payment, pk=payment_id)
        left = refunds.refundable_cents(payment)
        form = RefundForm(request.POST or None, initial={"amount": Decimal(left).scaleb(-2)})
        problem = ""
        if request.method == "POST":
            try:
                if outcome := self._decide(request, payment, form):
                    self.log_change(request, payment, outcome[0])
                    self.message_user(request, *outcome)
                    return redirect("admin:deck_payment_change", payment.pk)
            except Refusal as refusal:
                problem = refusal.message
        context = {
            "title": f"Refund {payment.number}",
            "payment": payment,
            "paid": paid(payment),
            "left": left,
        }
        return admin_page(
            request, "admin/deck/refund.html", Payment, context | {"form": form, "problem": problem}
        )

    def _decide(
        self, request: HttpRequest, payment: Payment, form: RefundForm
    ) -> tuple[str, int] | None:
        if "accept" in request.POST:
            refunds.accept(payment)
            return "Accepted. The member has their lease.", messages.SUCCESS
        if "undo" in request.POST:
            refunds.undo_free_payment(payment)
            return "The lease is ended, and its store credit is given back.", messages.SUCCESS
        if not form.is_valid():
            return None
        cents, key = int(form.cleaned_data["amount"] * 100), form.cleaned_data["key"]
        refund = refunds.refund(payment, cents, key=key, by=cast(User, request.user))
        words, level = OUTCOMES[refund.state]
        return words.format(dollars(refund.amount_cents)), level
