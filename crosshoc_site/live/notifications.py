"""The bell. Notify inside the transaction that claims the occasion, and it rings exactly once."""

from collections.abc import Collection, Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Concat, Left, Substr
from django.utils import timezone
from django.utils.text import Truncator

from crosshoc_site.accounts.models import User
from crosshoc_site.live import rooms
from crosshoc_site.live.models import Notification, OptOut, Subject

KEPT_FOR = timedelta(days=60)
# What follows the username in a text about a member. "Your" and "Welcome" can be usernames too.
DEEDS = (
    *("asks to join", "asks you to be", "is now your mentor", "left notes"),
    *("challenges you", "offers a rematch", "has accepted"),
)


def wanting(subject: Subject, user_ids: Iterable[int | None]) -> list[int]:
    members = User.objects.filter(pk__among=list(filter(None, user_ids)), is_guest=False)
    return list(members.exclude(opt_outs__subject=subject).values_list("pk", flat=True))


def notify(user_ids: Iterable[int | None], subject: Subject, text: str, url: str) -> None:
    told, text = wanting(subject, user_ids), Truncator(text).chars(160)
    Notification.objects.bulk_create(
        [Notification(user_id=each, subject=subject, text=text[:200], url=url) for each in told],
        batch_size=500,
    )
    for user_id in told:
        rooms.tell(rooms.own_room(user_id), {"type": "notification", "text": text, "url": url})


def unread_count(user: User) -> int:
    return user.notifications.filter(is_read=False).count()


def mark_read(user: User, up_to_id: int) -> None:
    if user.notifications.filter(is_read=False, pk__lte=up_to_id).update(is_read=True):
        rooms.tell(rooms.own_room(user.pk), {"type": "unread", "unread": unread_count(user)})


@transaction.atomic
def choose_subjects(user: User, wanted: Collection[str]) -> None:
    user.opt_outs.all().delete()
    unwanted = [OptOut(user=user, subject=each) for each in Subject if each not in wanted]
    OptOut.objects.bulk_create(unwanted, ignore_conflicts=True)


def naming(username: str) -> QuerySet[Notification]:
    openings = [Q(text__startswith=f"{username} {deed}") for deed in DEEDS]
    return Notification.objects.filter(Q(*openings, _connector=Q.OR))


def rename(old: str, new: str) -> None:
    naming(old).update(text=Left(Concat(Value(new), Substr("text", len(old) + 1)), 200))


def forget_old() -> None:
    Notification.objects.filter(sent_at__lt=timezone.now() - KEPT_FOR).delete()
