"""Which staff may see what of a customer."""

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.support.models import Thread
from deck.models import CreditEntry, Lease, Loan, Order, Payment


def may_see(request: HttpRequest, model: type[Model]) -> bool:
    return admin.site.get_model_admin(model).has_view_permission(request)


def may_see_customers(request: HttpRequest) -> bool:
    """Reading feedback is not enough, as curators see nothing of accounts."""
    models = (User, Order, Payment, Lease, Loan, CreditEntry)
    return _may_read(request, "order_thread") or any(may_see(request, each) for each in models)


def may_see_threads(request: HttpRequest) -> bool:
    return _may_read(request, "thread") or _may_read(request, "order_thread")


def threads_for(request: HttpRequest) -> QuerySet[Thread]:
    found = Thread.objects.all()
    if not _may_read(request, "thread"):
        found = found.exclude(order=None)
    return found if _may_read(request, "order_thread") else found.filter(order=None)


def _may_read(request: HttpRequest, kind: str) -> bool:
    return any(request.user.has_perm(f"support.{deed}_{kind}") for deed in ("view", "change"))
