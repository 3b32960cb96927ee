"""Stripe never shows an endpoint's secret again, so only an event that arrives can prove ours."""

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime

from crosshoc_site.foundation.web.http import absolute
from crosshoc_site.operations.launch.results import Link, Result, State, failed, passed, unknown
from crosshoc_site.operations.launch.stripe_key import TRY_AGAIN
from deck import deliveries
from deck.gateways.base import KeyRefused, NoAnswer

if TYPE_CHECKING:
    from deck.gateways.stripe.inspecting import Endpoint

PATH = "/stripe/webhook"
WEBHOOKS = Link("Stripe's webhooks", "https://dashboard.stripe.com/webhooks")
KEY_FIRST = "Mend the Stripe key first."
SET_SECRET = (
    "Copy the endpoint's signing secret into `STRIPE_WEBHOOK_SECRET`, and restart the site."
)
CAUSE_EVENT = (
    "Begin to lease a game, and leave Stripe's page by its back link. That sends an event."
)


def endpoint() -> Result:
    if not settings.STRIPE_SECRET_KEY:
        return unknown("Without a key, Stripe cannot be asked.", KEY_FIRST)
    from deck.gateways.stripe import inspecting

    try:
        endpoints = inspecting.endpoints()
    except KeyRefused as refusal:
        return unknown(refusal.message, KEY_FIRST)
    except NoAnswer as silence:
        return unknown(silence.message, TRY_AGAIN)
    wanted = (
        f"an endpoint at `{absolute(PATH)}`, for snapshot events of API version "
        f"`{inspecting.API_VERSION}`: {_listed(inspecting.NEEDED_EVENTS)}."
    )
    if endpoints is None:
        mend = f"Let it read Webhook Endpoints, or see for yourself that there is {wanted}"
        return unknown("This restricted key may not list webhook endpoints.", mend, WEBHOOKS)
    ours = [_judged(each, wanted) for each in endpoints if _address(each) == absolute(PATH)]
    if not ours:
        return failed(_none_among(endpoints), f"Add {wanted}", WEBHOOKS)
    # A replaced endpoint often stays, disabled, beside the one that works.
    return min(ours, key=lambda result: list(State).index(result.state))


def _address(endpoint: "Endpoint") -> str:
    """Without a login or a query, which the site ignores and which may be secret."""
    url = urlsplit(endpoint.url)
    return f"{url.scheme}://{url.netloc.rpartition('@')[2].lower()}{url.path}"


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _mode(*, is_live: bool) -> str:
    return "live" if is_live else "test"


def _none_among(endpoints: list["Endpoint"]) -> str:
    finding = f"Stripe has no {_mode(is_live=settings.STRIPE_IS_LIVE)} endpoint for this site."
    near = [address for address in map(_address, endpoints) if PATH in address]
    return f"{finding} It has only {_listed(near)}." if near else finding


def _judged(endpoint: "Endpoint", wanted: str) -> Result:
    replace = f"Its version cannot be changed, so replace it with {wanted} {SET_SECRET}"
    if endpoint.version and not endpoint.has_our_version:
        return failed(f"The endpoint sends API version `{endpoint.version}`.", replace, WEBHOOKS)
    if not endpoint.is_enabled:
        return failed("The endpoint is disabled.", "Enable it at Stripe.", WEBHOOKS)
    if missing := endpoint.missing_events:
        finding = f"The endpoint does not send {_listed(missing)}."
        return failed(finding, "Edit it at Stripe, and add those events.", WEBHOOKS)
    if endpoint.holds_up_renewals:
        return failed(
            "The endpoint sends `invoice.created`, so renewals wait whenever this site is down.",
            f"Edit it at Stripe, to be {wanted}",
            WEBHOOKS,
        )
    if not endpoint.version:
        finding = "The endpoint follows the account's API version, which Stripe does not tell us."
        return unknown(finding, replace, WEBHOOKS)
    return passed(f"`{absolute(PATH)}` is enabled, with the right events and API version.")


def secret() -> Result:
    if not settings.STRIPE_WEBHOOK_SECRET:
        finding = (
            "No secret is set, so every event is refused, and a refund can take a day to show."
        )
        return failed(finding, SET_SECRET, WEBHOOKS)
    if not settings.STRIPE_WEBHOOK_SECRET.startswith("whsec_"):
        return failed("It is not a signing secret, which starts `whsec_`.", SET_SECRET, WEBHOOKS)
    return _by_deliveries(is_live=settings.STRIPE_IS_LIVE)


def _by_deliveries(*, is_live: bool) -> Result:
    signed, refused = deliveries.last_signed(is_live=is_live), deliveries.last_refused()
    if not signed and deliveries.last_signed(is_live=not is_live):
        its, keys = _mode(is_live=not is_live), _mode(is_live=is_live)
        finding = f"The secret is that of a {its} endpoint, and the key is a {keys} key."
        return failed(finding, f"Open the {keys} endpoint at Stripe. {SET_SECRET}", WEBHOOKS)
    if refused and not (signed and signed >= refused):
        # Anybody can send a wrong signature, so it proves nothing. Stripe's own list does.
        return unknown(
            f"The latest event, {naturaltime(refused)}, had a wrong or outdated signature.",
            "If Stripe lists failed deliveries, the secret or this machine's clock is wrong. "
            f"{SET_SECRET} {CAUSE_EVENT}",
            WEBHOOKS,
        )
    if not signed:
        return unknown("No event has arrived under this secret yet.", CAUSE_EVENT)
    return passed(f"An event that was signed with this secret arrived {naturaltime(signed)}.")
