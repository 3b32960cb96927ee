"""One page of the admin with all that the shop has of a customer."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Case, Q, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.admin.mixins import admin_page
from crosshoc_site.support.admin.rights import may_see, may_see_customers, threads_for
from deck import credit
from deck.models import Payment

ROWS_SHOWN = 10


@dataclass(frozen=True)
class Section:
    rows: list[Any]
    count: int
    list_url: str


@require_safe
def customer(request: HttpRequest, user_id: int) -> HttpResponse:
    if not may_see_customers(request):
        raise PermissionDenied
    user = get_object_or_404(User, pk=user_id, is_guest=False)
    sections = {
        name: _section(rows, f"{way}={user.pk}")
        for name, (rows, way) in _rows_of(request, user).items()
        if may_see(request, rows.model)
    }
    context = {
        "title": user.username,
        "customer": user,
        "may_see_account": may_see(request, User),
        "credit_cents": credit.balance_of(user.pk) if "credit" in sections else None,
    }
    return admin_page(request, "admin/support/customer.html", User, context | sections)


def _rows_of(request: HttpRequest, user: User) -> dict[str, tuple[QuerySet[Any], str]]:
    """Each section's rows, those that matter most first, and the filter of their full list."""
    is_over = Case(When(Q(usable_until__gt=timezone.now()), then=0), default=1)
    leases = user.leases.select_related("line__order").order_by(is_over, "-ends_at", "-id")
    loans = user.loans.select_related("offer__game", "unit__offer", "shown_to")
    payments = Payment.objects.filter(order__user=user).select_related("order")
    threads = threads_for(request).filter(user=user).select_related("refund_request")
    return {
        "threads": (threads.order_by("-state", "-updated_at", "-id"), "user"),
        "leases": (leases, "user"),
        "loans": (loans.order_by("state", "-id"), "owner"),
        "orders": (user.orders.prefetch_related("lines"), "user"),
        "payments": (payments.order_by("-paid_at", "-id"), "order__user"),
        "credit": (user.credit_entries.select_related("by").order_by("-number"), "user"),
    }


def _section(rows: QuerySet[Any], query: str) -> Section:
    opts = rows.model._meta
    address = reverse(f"admin:{opts.app_label}_{opts.model_name}_changelist")
    return Section(list(rows[:ROWS_SHOWN]), rows.count(), f"{address}?{query}")
