"""A member's orders, receipts, credit and renewals."""

from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from crosshoc_site.foundation.accounts.authentication import MemberRequest
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.forms import posted
from crosshoc_site.foundation.web.http import see_other
from crosshoc_site.foundation.web.refusals import Refusal, WrongState
from deck import checkout, credit, refund_requests, refunds, shares, stopping
from deck.models import Lease, Order, OrderStatus, Payment, Renewal, StripeCustomer
from deck.views.redirects import leave_for
from deck.views.refusals import explain

ORDERS_A_PAGE = 20
CREDIT_ENTRIES_SHOWN = 50


class RefundRequestForm(forms.Form):
    lines = forms.TypedMultipleChoiceField(
        coerce=int, error_messages={"required": "Tick the games that you want refunded."}
    )
    reason = forms.CharField(
        label="What went wrong?", max_length=2000, widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, payment: Payment, data: QueryDict | None = None) -> None:
        super().__init__(data)
        lines = payment.order.lines.values_list("pk", "title")
        # A line that cannot be refunded is a choice too, so that the service can say why.
        self.fields["lines"].choices = lines  # type: ignore[attr-defined]
        self.fields["lines"].required = len(lines) > 1


def _refund_section(payment: Payment, form: RefundRequestForm) -> dict[str, Any]:
    asked, ticked = refund_requests.lines_asked_for(payment), form["lines"].value() or []
    return {
        "payment": payment,
        "form": form,
        "offers": [
            (share, str(share.line.pk) in ticked)
            for share in shares.refundable(payment)
            if share.line.pk not in asked
        ],
    }


def _customer(user: User) -> StripeCustomer | None:
    customers = StripeCustomer.objects.filter(user=user, is_live=settings.STRIPE_IS_LIVE)
    return customers.first() if settings.STRIPE_SECRET_KEY else None


@require_safe
@login_required
def orders(request: MemberRequest) -> HttpResponse:
    user = request.user
    listed = user.orders.exclude(status__in=[OrderStatus.NEW, OrderStatus.EXPIRED])
    listed = listed.annotate(
        has_returns=Exists(Lease.objects.filter(line__order=OuterRef("pk"), is_revoked=True)),
        was_paid=Exists(Payment.objects.filter(order=OuterRef("pk"))),
        is_standing=Exists(Payment.objects.filter(order=OuterRef("pk"), revoked_at=None)),
    )
    context = {
        "page": Paginator(listed.prefetch_related("lines"), ORDERS_A_PAGE).get_page(
            request.GET.get("page")
        ),
        "credit_cents": credit.balance_of(user.pk),
        "entries": user.credit_entries.order_by("-number")[:CREDIT_ENTRIES_SHOWN],
        "has_cards": _customer(user) is not None,
    }
    return render(request, "deck/orders.html", context)


@require_safe
@login_required
def order(request: MemberRequest, order_id: UUID) -> HttpResponse:
    found = get_object_or_404(request.user.orders, pk=order_id)
    latest = found.payments.last()
    context = {
        "order": found,
        "lines": refunds.states_of_lines(found, latest),
        "has_cards": _customer(request.user) is not None,
        "obstacle": _obstacle_for(found),
        **(_refund_section(latest, RefundRequestForm(latest)) if latest else {}),
    }
    return render(request, "deck/order.html", context)


def _obstacle_for(order: Order) -> str:
    if order.renewal == Renewal.STOPPING:
        return stopping.reason_not_to_renew(order)
    return stopping.withdrawal(order) if order.status == OrderStatus.EXPIRED else ""


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def receipt(request: MemberRequest, order_id: UUID, payment_id: int) -> HttpResponse:
    """It is also where a refund is asked for."""
    payment = get_object_or_404(Payment, pk=payment_id, order=order_id, order__user=request.user)
    form = RefundRequestForm(payment, posted(request))
    if form.is_valid():
        try:
            chosen = form.cleaned_data
            refunds.ask_for_refund(payment, chosen["reason"], chosen["lines"] or None)
        except Refusal as refusal:
            return explain(request, refusal, request.path)
        messages.success(request, "Your request has reached the staff.")
        return see_other(f"{request.path}#conversations")
    leases = {lease.line_id: lease for lease in payment.leases.all()}
    context = {
        **_refund_section(payment, form),
        "order": payment.order,
        "lines": [
            (line, state, leases.get(line.pk))
            for line, state in refunds.states_of_lines(payment.order, payment)
        ],
        "credit_back_cents": credit.given_back(payment.order),
        "site": settings.SITE_URL,
    }
    return render(request, "deck/receipt.html", context, status=422 if form.errors else 200)


@require_POST
@login_required
def stop_renewing(request: MemberRequest, order_id: UUID) -> HttpResponse:
    found = get_object_or_404(request.user.orders, pk=order_id, auto_renew=True)
    try:
        checkout.stop_renewing(found)
    except Refusal as refusal:
        return explain(request, refusal, found.get_absolute_url())
    messages.success(request, f"{found.titles} will not renew. What you have paid for runs on.")
    return see_other(reverse("deck"))


@require_POST
@login_required
def resume_renewing(request: MemberRequest, order_id: UUID) -> HttpResponse:
    found = get_object_or_404(request.user.orders, pk=order_id, auto_renew=True)
    try:
        checkout.resume_renewing(found)
    except Refusal as refusal:
        return explain(request, refusal, found.get_absolute_url())
    messages.success(request, f"{found.titles} will renew.")
    return see_other(reverse("deck"))


@require_POST
@login_required
def portal(request: MemberRequest) -> HttpResponse:
    try:
        if not (customer := _customer(request.user)):
            raise WrongState("You have no card on file.")
        from deck.gateways.stripe.gateway import portal_url

        return leave_for(request, portal_url(customer))
    except Refusal as refusal:
        return explain(request, refusal, reverse("orders"))
