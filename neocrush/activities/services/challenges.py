"""A club's challenges. Each member finishes a hunt alone, and all add to a goal together."""

from collections.abc import Iterable
from datetime import datetime
from operator import attrgetter

from django.db.models import QuerySet, Sum
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.web.periods import open_at
from crosshoc_site.foundation.web.refusals import BadInput, get_or_refuse
from neocrush.activities.models import Contribution, Goal, Hunt
from neocrush.clubs.access import Access
from neocrush.clubs.models import Membership
from neocrush.clubs.services import feed
from neocrush.matches.choices import Status
from neocrush.matches.models import Seat
from neocrush.rewards.models import Trophy
from neocrush.rewards.prizes import award
from neocrush.rewards.tallies import counted_seats, tally


def set_up(access: Access, challenge: Hunt | Goal) -> None:
    """Only play from now on counts, so a start that has passed becomes now."""
    organiser, club = access.require_organiser(), access.club
    challenge.club, challenge.starts_at = club, max(challenge.starts_at, timezone.now())
    if challenge.ends_at <= challenge.starts_at:
        raise BadInput.in_field("endsAt", "It must end after it starts, and in the future.")
    challenge.save()
    feed.post_news(club, organiser.pk, f"set up {challenge.title}.", club.url_of("challenges"))
    feed.notify_members(club, f"A new challenge, {challenge.title}.", club.url_of("challenges"))


def delete_hunt(access: Access, hunt_id: int) -> None:
    access.require_organiser()
    hunt = get_or_refuse(access.club.hunts.all(), hunt_id, "hunt")
    _call_off(hunt, hunt.hunters.values_list("user", flat=True))


def delete_goal(access: Access, goal_id: int) -> None:
    access.require_organiser()
    goal = get_or_refuse(access.club.goals.all(), goal_id, "goal")
    _call_off(goal, goal.contributions.values_list("seat__user", flat=True))


def _call_off(challenge: Hunt | Goal, player_ids: Iterable[int | None]) -> None:
    """Those who have made progress lose it, so they are told."""
    club, fate = challenge.club, "has been deleted" if challenge.is_over else "is called off"
    news = f"{club.name}: {challenge.title} {fate}."
    notify(player_ids, Subject.CLUB, news, club.url_of("challenges"))
    challenge.delete()


def count_for_hunts(membership: Membership, ended_at: datetime) -> None:
    """Counts afresh, so it also serves for a game that has been voided."""
    club, user = membership.club, membership.user
    for hunt in club.hunts.filter(open_at(ended_at)):
        totals = tally(_played_during(hunt, membership))
        reached = {name: totals[name] for name in hunt.targets}
        hunter, _ = hunt.hunters.update_or_create(user=user, defaults={"reached": reached})
        is_done = all(totals[name] >= target for name, target in hunt.targets.items())
        if is_done == bool(hunter.finished_at):
            continue
        hunter.finished_at = ended_at if is_done else None
        hunter.save()
        key, url = f"hunt.{hunt.pk}", club.url_of("challenges")
        news = f"finished the hunt {hunt.title}."
        if is_done:
            award(Trophy(user=user, key=key, title=f"Finished {hunt.title}", url=url))
            feed.post_news(club, user.pk, news, url)
        else:
            user.trophies.filter(key=key).delete()
            feed.retract(club=club, user=user, text=news)


def _played_during(challenge: Hunt | Goal, membership: Membership) -> QuerySet[Seat]:
    since = max(challenge.starts_at, membership.joined_at)
    own = counted_seats().filter(user=membership.user_id)
    return own.filter(ends_at__gte=since, ends_at__lt=challenge.ends_at)


def count_for_goal(goal: Goal, seats: list[Seat]) -> None:
    """Hold the goal's lock, so that exactly one game is the one that fills it."""
    for seat in seats:
        _contribute(goal, seat)
    if progress_of(goal) >= goal.target:
        goal.reached_at = timezone.now()
        goal.save()
        feed.post_news(goal.club, None, _news_of(goal), goal.club.url_of("challenges"))
        _reward_helpers(goal)


def recount_goal(goal: Goal) -> None:
    """For a reached goal that has lost a game. Those played since may now fill the gap."""
    later = [
        seat
        for membership in goal.club.members
        for seat in _played_during(goal, membership).exclude(contributions__goal=goal)
    ]
    missing = goal.target - progress_of(goal)
    for seat in sorted(later, key=attrgetter("ends_at")):
        missing -= _contribute(goal, seat) if missing > 0 else 0
    trophies = Trophy.objects.filter(key=f"goal.{goal.pk}")
    if missing > 0:
        goal.reached_at = None
        goal.save()
        trophies.delete()
        feed.retract(club=goal.club, text=_news_of(goal))
    else:
        trophies.exclude(user__in=valid_contributions(goal).values("seat__user")).delete()
        _reward_helpers(goal)


def _contribute(goal: Goal, seat: Seat) -> int:
    if amount := tally(counted_seats().filter(pk=seat.pk))[goal.measure]:
        goal.contributions.get_or_create(seat=seat, defaults={"amount": amount})
    return amount


def _news_of(goal: Goal) -> str:
    return f"The club reached its goal: {goal.title}."


def _reward_helpers(goal: Goal) -> None:
    url = goal.club.url_of("challenges")
    for user in User.objects.filter(pk__in=valid_contributions(goal).values("seat__user")).order_by(
        "pk"
    ):
        award(Trophy(user=user, key=f"goal.{goal.pk}", title=f"Helped reach {goal.title}", url=url))


def valid_contributions(goal: Goal) -> QuerySet[Contribution]:
    """Contributions from games that have been voided are left out."""
    return goal.contributions.filter(seat__game__status=Status.COMPLETED)


def progress_of(goal: Goal) -> int:
    return int(valid_contributions(goal).aggregate(total=Sum("amount"))["total"] or 0)
