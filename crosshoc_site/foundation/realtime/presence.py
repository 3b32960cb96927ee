"""Who is connected to which page or game. It is shown to people, and never decides a result.

Each process counts its sockets in memory, and writes what has changed every second. The rows of a
process that stops doing so are deleted.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime import outages, signals
from crosshoc_site.foundation.realtime.models import Attendance, Process

BEAT_SECONDS = 1.0
DEAD_AFTER = timedelta(seconds=15)


_PROCESS = uuid4()
_sockets: Counter[tuple[str, int]] = Counter()
_written: dict[tuple[str, int], int] = {}


@contextmanager
def attending(place: str, user: User | None) -> Iterator[None]:
    key = place, user.pk if user and not user.is_guest else 0
    _sockets[key] += 1
    try:
        yield
    finally:
        _sockets[key] -= 1
        if not _sockets[key]:
            del _sockets[key]


def places_here() -> set[str]:
    return {place for place, _ in dict(_sockets)}


def beat() -> None:
    sockets = dict(_sockets)
    with transaction.atomic():
        now = timezone.now()
        was_out = outages.record_gap(now)
        outages.record_slowness(now)
        if not Process.objects.filter(pk=_PROCESS).update(seen_at=now):
            Process.objects.create(pk=_PROCESS, seen_at=now)
            _written.clear()
        changed = {place for (place, _), _count in sockets.items() ^ _written.items()}
        _rewrite(changed, sockets)
        Process.objects.filter(seen_at__lt=now - DEAD_AFTER).delete()
    _written.clear()
    _written.update(sockets)
    if changed:
        signals.attendance_changed.send(Attendance, places=changed)
    if was_out:
        signals.outage_ended.send(Process)


def _rewrite(places: set[str], sockets: dict[tuple[str, int], int]) -> None:
    if places:
        Attendance.objects.filter(process=_PROCESS, place__among=places).delete()
        Attendance.objects.bulk_create(
            Attendance(process_id=_PROCESS, place=place, person=person, sockets=count)
            for (place, person), count in sockets.items()
            if place in places
        )


def counts_at(places: Iterable[str]) -> Counter[str]:
    rows = Attendance.objects.filter(place__among=list(places)).values_list("place")
    return Counter(dict(rows.annotate(Sum("sockets"))))


def members_online() -> QuerySet[User]:
    return User.objects.filter(pk__in=Attendance.objects.values("person"), is_banned=False)


def is_at(place: str, user_id: int) -> bool:
    return Attendance.objects.filter(place=place, person=user_id).exists()
