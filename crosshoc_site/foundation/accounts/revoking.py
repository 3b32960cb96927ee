"""Records that a member has lost access, as after a ban or a new password.

`realtime/revocations.py` reads these rows and closes the member's sockets. They go through the
database, since a broadcast can be lost and a command sends none.
"""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from crosshoc_site.foundation.accounts import notices
from crosshoc_site.foundation.accounts.models import Revocation, User


def recheck_sockets(*user_ids: int) -> None:
    Revocation.objects.bulk_create(Revocation(user_id=user_id) for user_id in user_ids)


@transaction.atomic
def ban(users: QuerySet[User]) -> int:
    recheck_sockets(*users.values_list("pk", flat=True))
    return users.update(is_banned=True)


def on_sign_out(user: User | None, **details: Any) -> None:
    if user:
        recheck_sockets(user.pk)


class OnNewPassword:
    """A validator, because Django tells those of a new password by whichever way it was set."""

    def validate(self, password: str, user: User | None = None) -> None:
        return

    def get_help_text(self) -> str:
        return "A new password signs your other devices out."

    def password_changed(self, password: str, user: User) -> None:
        recheck_sockets(user.pk)
        if not user.is_signing_up:
            notices.tell(user, notices.NEW_PASSWORD)
