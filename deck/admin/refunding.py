"""The page on which staff refund games or an amount, and decide on a held payment."""

from decimal import Decimal
from typing import Any, cast
from uuid import uuid4

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.money import in_cents, in_units, money, validate_amount
from crosshoc_site.foundation.web.refusals import BadInput
from deck import refund_requests, refunds, shares
from deck.models import Payment, Refund

Outcome = tuple[str, int]

OUTCOMES: dict[str, Outcome] = {
    Refund.State.SENT: ("{} is refunded.", messages.SUCCESS),
    Refund.State.PENDING: ("The refund of {} is on its way.", messages.SUCCESS),
    Refund.State.WAITING: (
        "Stripe did not answer. The refund of {} is saved and will be sent; do not enter it again.",
        messages.WARNING,
    ),
}
FAILURE = "Stripe did not refund {}. Orders to review says why.", messages.ERROR


class RefundForm(forms.Form):
    lines = forms.TypedMultipleChoiceField(coerce=int, required=False)
    amount = forms.DecimalField(
        required=False,
        min_value=Decimal("0.01"),
        max_digits=9,
        decimal_places=2,
        validators=[validate_amount],
        help_text="It goes to the card. No lease ends, unless this is all that is left.",
    )
    # The refund from outside that the ticked games belong to.
    place = forms.UUIDField(required=False)
    # Made with the form, so that sending the form twice refunds once.
    key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)

    def __init__(self, payment: Payment, data: Any) -> None:
        left = in_units(shares.refundable_cents(payment))
        super().__init__(data, initial={"amount": left} if payment.is_held else {})
        self.fields["lines"].choices = payment.order.lines.values_list("pk", "title")  # type: ignore[attr-defined]


def context_for(payment: Payment, form: RefundForm) -> dict[str, Any]:
    offers = {share.line.pk: share for share in shares.refundable(payment)}
    ticked = form["lines"].value() or list(map(str, refund_requests.lines_asked_for(payment)))
    return {
        "title": f"Refund {payment.number}",
        "payment": payment,
        "form": form,
        "amount_fields": [form["amount"]],
        "left": shares.refundable_cents(payment),
        "has_offers": bool(offers),
        "rows": [
            (line, state, offers.get(line.pk), str(line.pk) in ticked)
            for line, state in refunds.states_of_lines(payment.order, payment)
        ],
        "requests": refund_requests.open_for(payment),
        "unplaced": refunds.unplaced(payment),
    }


def decide(request: HttpRequest, payment: Payment, form: RefundForm) -> Outcome | None:
    if "accept" in request.POST:
        refunds.accept(payment)
        return "Accepted. The member has their lease.", messages.SUCCESS
    if not form.is_valid():
        return None
    chosen = form.cleaned_data
    key, by = chosen["key"], cast(User, request.user)
    if chosen["place"]:
        refunds.place(payment, chosen["place"], chosen["lines"])
        return "That money now counts as the refund of those games.", messages.SUCCESS
    if "games" in request.POST:
        refund = refunds.refund_lines(payment, chosen["lines"], key=key, by=by)
    elif chosen["amount"]:
        refund = refunds.refund(payment, in_cents(chosen["amount"]), key=key, by=by)
    else:
        raise BadInput("Enter an amount.")
    words, level = OUTCOMES.get(refund.state, FAILURE)
    return words.format(refund.titles or money(refund.amount_cents)), level
