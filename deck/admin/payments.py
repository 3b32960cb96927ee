from typing import Any, ClassVar

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from crosshoc_site.foundation.admin.mixins import ReadOnly, admin_page
from crosshoc_site.foundation.web.refusals import Refusal
from deck.admin import refunding
from deck.admin.shared import back_or, csv_export, customer, in_money, link_to
from deck.models import Payment, Refund


@admin.display(description="paid", ordering="amount_cents")
def paid(payment: Payment) -> str:
    return payment.shown_amount if payment.pk else ""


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


class RefundInline(ReadOnly, admin.TabularInline[Refund, Payment]):
    model = Refund
    readonly_fields: ClassVar[Any] = [
        "created_at",
        in_money("amount_cents", "amount"),
        "titles",
        "state",
        "origin",
        "by",
    ]
    fields = readonly_fields


@admin.register(Payment)
class PaymentAdmin(ReadOnly, admin.ModelAdmin[Payment]):
    actions = [
        csv_export(
            {"receipt": "number", "paid at": "paid_at", "member": "order.user.username"}
            | {"amount": "amount_cents", "tax": "tax_cents"}
            | {"refunded": "refunded_cents", "kept": "kept_cents"}
            | {"currency": "currency", "dispute": "dispute", "held": "is_held", "order": "order_id"}
            | {"reference": "reference", "real money": "order.is_live"}
        )
    ]
    date_hierarchy = "paid_at"
    view_on_site = False
    inlines = [RefundInline]
    list_display = [
        "number",
        customer("order.user"),
        paid,
        in_money("refunded_cents", "refunded"),
        "dispute",
        "paid_at",
        settle_link,
    ]
    list_filter = ["is_held", "dispute", "order__is_live"]
    list_select_related = ["order__user"]
    ordering = ["-paid_at", "-id"]
    search_fields = [
        "number",
        "reference",
        "payment_intent",
        "order__user__username",
        "order__user__email",
    ]
    readonly_fields: ClassVar[Any] = [
        "its_order",
        customer("order.user"),
        paid,
        in_money("refunded_cents", "refunded"),
        in_money("refunding_cents", "on its way back"),
        in_money("lost_cents", "lost in disputes"),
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

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        return lookup == "order__user" or super().lookup_allowed(lookup, value, request)

    @admin.display(description="order")
    def its_order(self, payment: Payment) -> str:
        return link_to(payment.order)

    def refund_page(self, request: HttpRequest, payment_id: int) -> HttpResponse:
        if not request.user.has_perm("deck.add_refund"):
            raise PermissionDenied
        payment = get_object_or_404(Payment, pk=payment_id)
        form = refunding.RefundForm(payment, request.POST or None)
        problem = ""
        if request.method == "POST":
            try:
                if outcome := refunding.decide(request, payment, form):
                    self.log_change(request, payment, outcome[0])
                    self.message_user(request, *outcome)
                    return back_or(request, "admin:deck_payment_change", payment.pk)
            except Refusal as refusal:
                problem = refusal.message
        context = refunding.context_for(payment, form) | {"paid": paid(payment), "problem": problem}
        return admin_page(request, "admin/deck/refund.html", Payment, context)
