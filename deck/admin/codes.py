from typing import Any

from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from crosshoc_site.foundation.admin.edits import EditingAdmin
from crosshoc_site.foundation.web.money import in_cents, money
from deck import codes
from deck.models import DiscountCode


@admin.register(DiscountCode)
class DiscountCodeAdmin(EditingAdmin[DiscountCode]):
    list_display = ["text", "takes_off", "used", "starts_at", "ends_at", "is_active"]
    list_filter = ["is_active"]
    search_fields = ["text"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[DiscountCode]:
        uses = Count("orders", filter=Q(orders__in=codes.uses()))
        return super().get_queryset(request).annotate(uses=uses)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """Invoices name it."""
        return ["text"] if obj and obj.orders.exists() else []

    def takes_off(self, code: DiscountCode) -> str:
        return money(in_cents(code.amount)) if code.amount else f"{code.percent}%"

    @admin.display(ordering="uses")
    def used(self, code: Any) -> str:
        address = f"{reverse('admin:deck_order_changelist')}?code__id__exact={code.pk}"
        limit = "" if code.most_uses is None else f" of {code.most_uses:,}"
        return format_html('<a href="{}">{}</a>', address, f"{code.uses:,}{limit}")
