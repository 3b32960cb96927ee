"""Payment providers, each behind the same two calls."""

from django.conf import settings

from crosshoc_site.common.errors import Unavailable
from deck.gateways.base import Gateway
from deck.gateways.trial import TrialGateway
from deck.models import Provider

GATEWAYS: dict[str, Gateway] = {Provider.TEST: TrialGateway()}


def provider_for_new_orders() -> Provider:
    if not settings.TEST_PAYMENTS:
        raise Unavailable("Payments are not set up on this site.", code="payments_not_set_up")
    return Provider.TEST
