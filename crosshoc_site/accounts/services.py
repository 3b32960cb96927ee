from collections.abc import Callable

from allauth.account.models import EmailAddress
from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from crosshoc_site.accounts.models import User
from crosshoc_site.common.errors import BadInput

AFTER_RENAME: list[Callable[[str, str], None]] = []
"""Whatever holds usernames as text joins this in `ready()`, and is given the old and the new."""


def set_email(user: User, email: str) -> None:
    """Change the address here and in allauth's own table, where signing in looks first."""
    try:
        with transaction.atomic():
            User.objects.filter(pk=user.pk).update(email=email.lower())
            EmailAddress.objects.filter(user=user).exclude(email=email.lower()).delete()
            if email:
                EmailAddress.objects.get_or_create(user=user, email=email.lower(), primary=True)
    except IntegrityError as error:
        raise BadInput.in_field("email", "That mail address already has an account.") from error


def has_verified_email(user: User) -> bool:
    return bool(
        EmailAddress.objects.filter(user=user, email=user.email.lower(), verified=True).exists()
    )


def send_verification(request: HttpRequest, user: User) -> None:
    # An account made on the command line has no row in allauth's table yet.
    set_email(user, user.email)
    EmailAddress.objects.get(user=user).send_confirmation(request)


def follow_rename(old: str, new: str) -> None:
    """The old name is stored nowhere else, so deleting the account could not find it later."""
    if old != new:
        for follow in AFTER_RENAME:
            follow(old, new)


def update_profile(
    user: User,
    *,
    username: str,
    mascot: str,
    picture: UploadedFile[bytes] | None,
    shows_adult_games: bool,
) -> None:
    """A new picture wins over a mascot, and a chosen mascot replaces the old picture."""
    old_name, old_picture = user.username, user.avatar.name
    user.username, user.shows_adult_games = username, shows_adult_games
    if picture:
        user.avatar = picture
    elif mascot:
        user.mascot, user.avatar = mascot, ""
    try:
        with transaction.atomic():
            user.save(update_fields=["username", "mascot", "avatar", "shows_adult_games"])
            follow_rename(old_name, username)
    except IntegrityError as error:
        user.refresh_from_db()
        raise BadInput.in_field("username", "That username is taken.") from error
    if old_picture and old_picture != user.avatar.name:
        user.avatar.storage.delete(old_picture)
