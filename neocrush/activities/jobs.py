"""Names each club's member of the week: whoever scored most in the week that has just ended."""

from datetime import UTC, date, datetime, time, timedelta

from django.db import transaction
from django.db.models import Min, OuterRef, Subquery, Sum, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from crosshoc_site.foundation.background import jobs
from neocrush.clubs.models import Club
from neocrush.clubs.services import feed
from neocrush.matches.models import SEAT_SCORE
from neocrush.rewards.models import Trophy
from neocrush.rewards.prizes import award
from neocrush.rewards.tallies import counted_seats


def honour_last_week() -> None:
    today = timezone.now().astimezone(UTC).date()
    monday = today - timedelta(days=today.weekday() + 7)
    jobs.for_each(Club.objects.exclude(honoured_week=monday), lambda club: _honour(club, monday))


@transaction.atomic
def _honour(club: Club, monday: date) -> None:
    user_id, points = _best_of_week(club, monday)
    unclaimed = Club.objects.filter(pk=club.pk).exclude(honoured_week=monday)
    if unclaimed.update(honoured_week=monday, member_of_the_week=user_id) and user_id:
        title, url = f"Member of the week in {club.name}", club.get_absolute_url()
        award(Trophy(user_id=user_id, key=f"week.{club.pk}.{monday}", title=title, url=url))
        feed.post_news(club, user_id, f"is member of the week, with {points:,} points.")


def _best_of_week(club: Club, monday: date) -> tuple[int | None, int]:
    """By the games that count for the leaderboards, less those from before joining."""
    began = datetime.combine(monday, time(), UTC)
    joined = club.members.filter(user=OuterRef("user")).values("joined_at")
    week = counted_seats().filter(
        user__in=club.members.values("user"),
        as_guest=False,
        game__for_leaderboards=True,
        game__hints=False,
        game__finished_at__gte=Greatest(Subquery(joined), Value(began)),
        game__finished_at__lt=began + timedelta(weeks=1),
    )
    totals = week.values_list("user").annotate(points=Sum(SEAT_SCORE), first=Min("pk"))
    user_id, points, _ = totals.order_by("-points", "first").first() or (None, 0, 0)
    return user_id, int(points)
