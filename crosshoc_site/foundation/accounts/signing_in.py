"""Checking passwords and codes, on pages and in the API, under the limits on guessing."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.http import HttpRequest

from crosshoc_site.foundation.accounts import addresses
from crosshoc_site.foundation.accounts.models import User, same_text
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.refusals import TooMany

# Each costs a hash, and anybody can make many accounts with one address.
ACCOUNTS_TRIED = 3


def authenticate(request: HttpRequest, name: str, password: str) -> User | None:
    """The account with this username or address and this password, even if it is shut."""
    network, name = limits.network_of(request), name.strip()
    limits.SIGN_INS.take(network)
    for limit in limits.FAILED_SIGN_INS:
        limit.check(network)
    # By the name as typed. Counting by account would show which address a username has.
    limits.GUESSES.take(name.lower())
    if user := _find(name, password):
        limits.GUESSES.give_back(name.lower())
        return user
    for limit in limits.FAILED_SIGN_INS:
        limit.allows(network)
    return None


def _find(name: str, password: str) -> User | None:
    found = [*User.objects.filter(same_text("username", name))]
    found += addresses.accounts_with(name)[:ACCOUNTS_TRIED] if "@" in name else []
    # A spelling that only the database takes for this name would get guesses of its own.
    users = [user for user in found if name.lower() in (user.username.lower(), user.email.lower())]
    if not users:
        # So that an unknown name takes as long as a known one.
        User().set_password(password)
    return next((user for user in users if user.check_password(password)), None)


@contextmanager
def shown_as_error() -> Iterator[None]:
    """For a limit that is met while a form is being cleaned."""
    try:
        yield
    except TooMany as refusal:
        raise ValidationError(refusal.message, code=refusal.code) from refusal


@contextmanager
def guessing(secret: str, user: User) -> Iterator[None]:
    """Around a form's check of a member's password or code. It counts only if it fails."""
    with shown_as_error():
        limits.GUESSES.take((secret, user.pk))
    yield
    limits.GUESSES.give_back((secret, user.pk))


def confirm_password(user: User, password: str) -> None:
    with guessing("password", user):
        if not user.check_password(password):
            raise ValidationError("That is not your password.")
