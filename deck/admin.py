from django.contrib import admin

from crosshoc_site.common.admin import ReadOnly
from deck.models import Lease, Order, OrderLine, Payment


class LineInline(ReadOnly, admin.TabularInline[OrderLine, Order]):
    model = OrderLine


class PaymentInline(ReadOnly, admin.TabularInline[Payment, Order]):
    model = Payment


@admin.register(Order)
class OrderAdmin(ReadOnly, admin.ModelAdmin[Order]):
    inlines = [LineInline, PaymentInline]
    list_display = ["__str__", "user", "status", "provider", "total_cents", "created_at"]
    list_filter = ["status", "provider"]
    search_fields = ["user__username"]


@admin.register(Lease)
class LeaseAdmin(ReadOnly, admin.ModelAdmin[Lease]):
    list_display = ["line", "user", "status", "starts_at", "ends_at"]
    search_fields = ["user__username", "line__title"]
