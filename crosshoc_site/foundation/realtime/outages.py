"""Records when the site was down or slow, so that no player is penalised for it.

An outage is a gap between the heartbeats of all processes. A slowdown is a second in which pages
waited long for a thread.
"""

from datetime import datetime, timedelta

from django.db.models import Max
from django.utils import timezone

from crosshoc_site.foundation.realtime import backlog
from crosshoc_site.foundation.realtime.models import Outage, Process, Slowdown

SHORTEST = timedelta(seconds=3)


def _unrecorded(now: datetime) -> list[Outage]:
    last = Process.objects.aggregate(last=Max("seen_at"))["last"]
    return [Outage(began_at=last, ended_at=now)] if last and now - last > SHORTEST else []


def record_gap(now: datetime) -> bool:
    """Call it before a heartbeat. Returns whether an outage has just ended."""
    return bool(Outage.objects.bulk_create(_unrecorded(now), ignore_conflicts=True))


def time_lost(since: datetime, until: datetime, now: datetime) -> timedelta:
    # Asked first, since a heartbeat may record it between the two queries.
    outages = {each.began_at: each.ended_at for each in _unrecorded(now)}
    outages |= Outage.objects.filter(ended_at__gt=since).values_list("began_at", "ended_at")
    overlaps = (min(end, until) - max(start, since) for start, end in outages.items())
    return sum((max(overlap, timedelta()) for overlap in overlaps), timedelta())


def record_slowness(now: datetime) -> None:
    """Call it with each heartbeat."""
    if (waited := backlog.longest_wait()) > SHORTEST.total_seconds():
        latest = now.replace(microsecond=0)
        # A slow process also misses heartbeats.
        seconds = (Slowdown(latest - timedelta(seconds=n)) for n in range(min(int(waited), 60)))
        Slowdown.objects.bulk_create(seconds, ignore_conflicts=True)


def time_slow(since: datetime, until: datetime) -> timedelta:
    return timedelta(seconds=Slowdown.objects.filter(second__range=(since, until)).count())


def forget_old_slowdowns() -> None:
    Slowdown.objects.filter(second__lt=timezone.now() - timedelta(days=1)).delete()
