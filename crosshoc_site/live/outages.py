"""How long the site was out of service, going by the gaps between its processes' heartbeats."""

from datetime import datetime, timedelta

from django.db.models import Max

from crosshoc_site.live.models import Outage, Process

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
