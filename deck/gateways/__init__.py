"""The payment providers, Stripe and the test checkout, behind one interface: `base.Gateway`."""

from django.conf import settings

from crosshoc_site.foundation.web.refusals import Unavailable
from deck.gateways.base import Gateway
from deck.gateways.trial import TrialGateway
from deck.models import Order, Provider


def can_take_payments() -> bool:
    return bool(settings.STRIPE_SECRET_KEY or settings.TEST_PAYMENTS)


def provider_for_new_orders() -> Provider:
    if not can_take_payments():
        raise Unavailable("Payments are not set up on this site.", code="payments_not_set_up")
    return Provider.STRIPE if settings.STRIPE_SECRET_KEY else Provider.TEST


def gateway_of(order: Order) -> Gateway:
    if order.provider == Provider.TEST:
        return TrialGateway()
    if not settings.STRIPE_SECRET_KEY or order.is_live != settings.STRIPE_IS_LIVE:
        message = "This order was placed under a Stripe key that the site no longer has."
        raise Unavailable(message, code="payments_not_set_up")
    # The SDK is slow to import, and a site without Stripe never needs it.
    from deck.gateways.stripe.gateway import StripeGateway

    return StripeGateway()
