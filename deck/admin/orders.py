from typing import Any, ClassVar

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from catalog.services import catalog_changed
from crosshoc_site.foundation.admin.edits import EditingAdmin
from crosshoc_site.foundation.admin.mixins import ReadOnly, admin_page
from crosshoc_site.foundation.web.refusals import Refusal
from deck import checkout, figures, settlement
from deck.admin.payments import paid, settle_link
from deck.admin.shared import csv_export, customer, in_money
from deck.models import DefaultAccess, Order, OrderLine, OrderProblem, Payment

total, by_credit = in_money("total_cents", "total"), in_money("credit_cents", "by credit")
member = customer("user")


class LineInline(ReadOnly, admin.TabularInline[OrderLine, Order]):
    model = OrderLine
    readonly_fields: ClassVar[Any] = [
        "title",
        "platform",
        "months",
        "copies",
        in_money("per_copy_cents", "a copy"),
        in_money("discount_cents", "off by code"),
    ]
    fields = readonly_fields


class PaymentInline(ReadOnly, admin.TabularInline[Payment, Order]):
    model = Payment
    view_on_site = False
    readonly_fields: ClassVar[Any] = [
        "paid_at",
        paid,
        in_money("refunded_cents", "refunded"),
        "dispute",
        settle_link,
    ]
    fields = readonly_fields


class ConcernInline(ReadOnly, admin.TabularInline[OrderProblem, Order]):
    model = OrderProblem
    fields = ["kind", "details", "created_at", "closed_at", "answer"]


@admin.register(Order)
class OrderAdmin(ReadOnly, admin.ModelAdmin[Order]):
    actions = [
        "ask_provider",
        "stop_renewing",
        csv_export(
            {"order": "pk", "placed": "created_at", "member": "user.username", "games": "titles"}
            | {"status": "status", "total": "total_cents", "by credit": "credit_cents"}
            | {"currency": "currency", "renewal": "renewal", "real money": "is_live"}
        ),
    ]
    date_hierarchy = "created_at"
    view_on_site = False
    inlines = [LineInline, PaymentInline, ConcernInline]
    list_display = ["__str__", member, "titles", "status", "renewal", total, "created_at"]
    list_filter = [
        "status",
        "renewal",
        "provider",
        "is_live",
        ("code", admin.RelatedOnlyFieldListFilter),
    ]
    search_fields = [
        "id",
        "user__username",
        "user__email",
        "lines__title",
        "session_id",
        "subscription_id",
    ]
    readonly_fields: ClassVar[Any] = [
        member,
        "status",
        total,
        by_credit,
        "code",
        "renewal",
        "provider",
        "is_live",
        "created_at",
        "session_id",
        "customer_id",
        "subscription_id",
    ]
    fields = readonly_fields

    def get_queryset(self, request: HttpRequest) -> QuerySet[Order]:
        return super().get_queryset(request).select_related("user").prefetch_related("lines")

    def get_urls(self) -> list[URLPattern]:
        return [
            path("figures/", self.admin_site.admin_view(self.figures), name="deck_figures"),
            *super().get_urls(),
        ]

    def has_refund_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("deck.add_refund")

    def figures(self, request: HttpRequest) -> HttpResponse:
        if not request.user.has_perm("deck.view_payment"):
            raise PermissionDenied
        span = "months" if request.GET.get("by") == "months" else "days"
        context = {
            "title": "Revenue and leases",
            "span": span,
            "figures": figures.figures_for(span),
        }
        return admin_page(
            request,
            "admin/deck/figures.html",
            Order,
            context | {"are_tests": figures.counts_tests()},
        )

    @admin.action(description="Ask the provider again", permissions=["view"])
    def ask_provider(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        self._for_each(
            request, orders, lambda order: settlement.sync(order.pk, in_full=True), "Up to date"
        )

    @admin.action(description="Stop renewing", permissions=["refund"])
    def stop_renewing(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        self._for_each(
            request, orders.filter(auto_renew=True), checkout.stop_renewing, "Will not renew"
        )

    def _for_each(
        self, request: HttpRequest, orders: QuerySet[Order], work: Any, outcome: str
    ) -> None:
        for order in orders:
            try:
                work(order)
            except Refusal as refusal:
                self.message_user(request, f"Stopped at {order}: {refusal.message}", "error")
                return
        self.message_user(request, f"{outcome}: {len(orders):,}.")


@admin.register(DefaultAccess)
class DefaultAccessAdmin(EditingAdmin[DefaultAccess]):
    list_display = ["__str__", "access_url", "access_instructions"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and not DefaultAccess.objects.exists()

    def save_model(self, request: HttpRequest, obj: DefaultAccess, form: Any, change: bool) -> None:
        obj.pk = 1
        obj.save()
        # With a live key, it decides which cards offer a lease.
        catalog_changed()

    def delete_model(self, request: HttpRequest, obj: DefaultAccess) -> None:
        self.delete_queryset(request, DefaultAccess.objects.all())

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[DefaultAccess]) -> None:
        queryset.delete()
        catalog_changed()
