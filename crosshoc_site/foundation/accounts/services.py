from allauth.account.models import EmailAddress
from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction

from crosshoc_site.foundation.accounts import admin_history
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.files.deleting import delete_on_commit
from crosshoc_site.foundation.web.refusals import BadInput


def has_verified_email(user: User) -> bool:
    return bool(
        EmailAddress.objects.filter(user=user, email=user.email.lower(), verified=True).exists()
    )


def update_profile(
    user: User,
    *,
    username: str,
    mascot: str,
    picture: UploadedFile[bytes] | None,
    shows_adult_games: bool,
) -> None:
    """A new picture wins over a mascot, and a chosen mascot replaces the old picture."""
    old_picture = user.avatar.name
    user.username, user.shows_adult_games = username, shows_adult_games
    if picture:
        user.avatar = picture
    elif mascot:
        user.mascot, user.avatar = mascot, ""
    try:
        with transaction.atomic():
            user.save(update_fields=["username", "mascot", "avatar", "shows_adult_games"])
            admin_history.follow_rename(user)
    except IntegrityError as error:
        user.refresh_from_db()
        raise BadInput.in_field("username", "That username is taken.") from error
    if old_picture and old_picture != user.avatar.name:
        delete_on_commit(old_picture)
