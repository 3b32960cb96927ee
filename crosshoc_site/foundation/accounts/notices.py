"""Mail that tells a member when their way of signing in has changed."""

from typing import Any

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.shop.models import Shop
from crosshoc_site.foundation.web import limits

NEW_ADDRESS = "The mail address was changed"
NEW_PASSWORD = "The password was changed"
NEW_RECOVERY_CODES = "New recovery codes were made"
TWO_FACTORS_ON = "Two-factor sign-in was turned on"
TWO_FACTORS_OFF = "Two-factor sign-in was turned off"


def send(to: str, subject: str, template: str, **context: Any) -> None:
    """`{shop}` in the subject stands for the shop's name."""
    context |= {"site_url": settings.SITE_URL, "shop": (shop := Shop.read())}
    body = render_to_string(f"account/email/{template}.txt", context)
    send_mail(subject.format(shop=shop.name), body, None, [to])


def tell(user: User, change: str, to: str | None = None) -> None:
    to = user.email if to is None else to
    # Counted for each account, so that no stranger can use up a member's notices.
    if to and limits.NOTICES.allows((user.pk, to.lower())):
        send(to, change + " for your {shop} account", "changed", user=user, change=change)


def on_authenticator_added(authenticator: Authenticator, **details: Any) -> None:
    if authenticator.type == Authenticator.Type.TOTP:
        tell(authenticator.user, TWO_FACTORS_ON)


def on_authenticator_removed(authenticator: Authenticator, **details: Any) -> None:
    if authenticator.type == Authenticator.Type.TOTP:
        tell(authenticator.user, TWO_FACTORS_OFF)


def on_authenticator_reset(user: User, **details: Any) -> None:
    tell(user, NEW_RECOVERY_CODES)
