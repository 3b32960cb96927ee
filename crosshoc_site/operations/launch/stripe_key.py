from django.conf import settings

from crosshoc_site.operations.launch.results import Link, Result, failed, passed, unknown
from deck.gateways.base import KeyRefused, NoAnswer

KEYS = Link("Stripe's API keys", "https://dashboard.stripe.com/apikeys")
SET_KEY = "Set `STRIPE_SECRET_KEY` to a live key, `sk_live_…` or `rk_live_…`, and restart the site."
TRY_AGAIN = "Check that this machine can reach Stripe, and check again."


def check() -> Result:
    if not settings.STRIPE_SECRET_KEY:
        return failed("No key is set, so nobody can pay.", SET_KEY, KEYS)
    # The SDK is slow to import, and a site without Stripe never needs it.
    from deck.gateways.stripe import inspecting

    try:
        can_charge, missing = inspecting.can_charge(), inspecting.missing_permissions()
    except KeyRefused as refusal:
        return failed(refusal.message, SET_KEY, KEYS)
    except NoAnswer as silence:
        return unknown(silence.message, TRY_AGAIN)
    return _judged(can_charge, missing)


def _judged(can_charge: bool | None, missing: list[str]) -> Result:
    if missing:
        mode = "live" if settings.STRIPE_IS_LIVE else "test"
        finding = f"This restricted {mode} key may not {', '.join(missing)}."
        return failed(finding, "Edit the key at Stripe, and give it those permissions.", KEYS)
    if not settings.STRIPE_IS_LIVE:
        finding = "The key works, but it is a test key, which takes no real money."
        return failed(finding, f"Finish trying the sandbox first. {SET_KEY}", KEYS)
    if can_charge is False:
        return failed(
            "The live key works, but Stripe does not let this account take payments.",
            "Give Stripe what its Dashboard asks for, to activate the account.",
            Link("Stripe's Dashboard", "https://dashboard.stripe.com/"),
        )
    unread = "" if can_charge else " It may not read whether the account is activated."
    return passed(f"Stripe accepts the live key, which may do all that the shop needs.{unread}")
