"""The member of the week: whoever scored most in the week that has just ended."""

from datetime import UTC, date, datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from crosshoc_site.common import jobs
from neocrush.clubs import feed
from neocrush.clubs.models import Club
from neocrush.competition import leaderboards
from neocrush.competition.models import Standing
from neocrush.rewards.models import Trophy
from neocrush.rewards.prizes import award


def honour_last_week() -> None:
    today = timezone.now().astimezone(UTC).date()
    monday = today - timedelta(days=today.weekday() + 7)
    jobs.for_each(Club.objects.exclude(honoured_week=monday), lambda club: _honour(club, monday))


@transaction.atomic
def _honour(club: Club, monday: date) -> None:
    began = datetime.combine(monday, time(), UTC)
    members = club.members.filter(joined_at__lt=began + timedelta(weeks=1)).values("user")
    week = Standing.objects.filter(
        board=leaderboards.TOTAL, period=leaderboards.period_of("weekly", began)
    )
    best = week.filter(user__in=members).order_by("-score", "id").first()
    unclaimed = Club.objects.filter(pk=club.pk).exclude(honoured_week=monday)
    if unclaimed.update(honoured_week=monday, member_of_the_week=best and best.user) and best:
        title, url = f"Member of the week in {club.name}", club.get_absolute_url()
        award(Trophy(user=best.user, key=f"week.{club.pk}.{monday}", title=title, url=url))
        feed.report(club, best.user_id, f"is member of the week, with {best.score:,} points.")
