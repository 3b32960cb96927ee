"""The daily challenge: one board and objective for each UTC day, at which the first try counts."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from neocrush.engine.board import COLOUR_NAMES
from neocrush.engine.goals import Goal
from neocrush.engine.terms import Terms
from neocrush.matches import services as matches
from neocrush.matches.choices import OVER, Ending, Mode, Status
from neocrush.matches.models import Match, store_terms
from neocrush.solo.models import Daily, DailyEntry

SECONDS = 120
# Long enough for a game begun just before midnight, with its countdown and every time gem.
LAST_GAME_ENDS = timedelta(minutes=3)
UNITS = {"collect": "gems", "forge": "bombs", "chain": "steps", "score": "points"}
_SCORE = F("seat__running_score") + F("seat__perfect_bonus")


def today() -> date:
    return timezone.now().astimezone(UTC).date()


def end_of(day: date) -> datetime:
    return datetime.combine(day + timedelta(days=1), time(), UTC)


def terms_for(day: date) -> Terms:
    """Play goes on past the goal, because the leaderboard asks who got furthest."""
    rounds, turn = divmod(day.toordinal(), len(UNITS))
    colours = list(COLOUR_NAMES.values())
    goal, move_limit = [
        (Goal("collect", 25, colours[rounds % len(colours)]), None),
        (Goal("forge", 2, "bomb"), None),
        (Goal("chain", 4), None),
        (Goal("score", 2_200), 20),
    ][turn]
    return Terms(goal=goal, move_limit=move_limit, plays_on=True)


@transaction.atomic
def start(user: User, *, countdown: bool) -> Match:
    """While a try is running it is returned, so that no second one can scout the board for it."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    daily = of_day(today())
    running = Match.objects.filter(seats__user=user, mode=Mode.DAILY).exclude(status__in=OVER)
    if game := running.with_seats().first():
        return game
    entries = daily.entries.filter(user=user, as_guest=user.is_guest)
    # Whoever left during the countdown has seen no board.
    entries.filter(seat__game__status=Status.CANCELLED, seat__game__cancelled_for="").delete()
    is_first = not entries.exists()
    game = matches.start_solo(user, new_game(daily, user, is_first=is_first), countdown=countdown)
    if is_first:
        daily.entries.create(user=user, seat=game.seats.all()[0], as_guest=user.is_guest)
    return game


def of_day(day: date) -> Daily:
    seeds = {"seed": matches.new_seed(), "guest_seed": matches.new_seed()}
    return Daily.objects.get_or_create(day=day, defaults=seeds)[0]


def new_game(daily: Daily, user: User, *, is_first: bool) -> Match:
    return Match(
        mode=Mode.DAILY,
        time_limit=SECONDS,
        stored_terms=store_terms(terms_for(daily.day)),
        private=True,
        for_leaderboards=is_first,
        seed=daily.guest_seed if user.is_guest else daily.seed,
        secret_until=end_of(daily.day) + LAST_GAME_ENDS,
    )


def finished_entries() -> QuerySet[DailyEntry]:
    entries = DailyEntry.objects.filter(seat__game__status=Status.COMPLETED)
    return entries.exclude(seat__ending=Ending.RESIGNED).select_related("seat__game", "user")


def first_try(user: User | None, day: date) -> DailyEntry | None:
    if user is None:
        return None
    entries = user.dailies.filter(daily=day, as_guest=user.is_guest)
    return entries.exclude(seat__game__status=Status.CANCELLED).select_related("seat__game").first()


@dataclass(frozen=True)
class Place:
    rank: int
    entry: DailyEntry


def _listed(day: date) -> QuerySet[DailyEntry]:
    reached = _SCORE if terms_for(day).is_for_final_score else F("seat__tally")
    entries = finished_entries().alias(reached=reached, score=_SCORE)
    return entries.filter(daily=day, as_guest=False, seat__is_held=False, user__is_banned=False)


def leaders(day: date, limit: int, among: QuerySet[Any] | None = None) -> list[Place]:
    """Ordered by the objective, and then by score. `among` gives the ids of some players."""
    listed = _listed(day) if among is None else _listed(day).filter(user__in=among)
    top = list(listed.order_by(F("reached").desc(), _SCORE.desc(), "seat")[:limit])
    results = [(entry.seat.reached, entry.seat.score) for entry in top]
    return [Place(results.index(each) + 1, e) for each, e in zip(results, top, strict=True)]


def place_of(entry: DailyEntry) -> Place | None:
    listed, seat = _listed(entry.daily_id), entry.seat
    if not listed.filter(pk=entry.pk).exists():
        return None
    ahead = Q(reached__gt=seat.reached) | Q(reached=seat.reached, score__gt=seat.score)
    return Place(listed.filter(ahead).count() + 1, entry)


def streak_of(user: User | None, day: date) -> int:
    """Days in a row with a finished first try. The last day need not have been played yet."""
    if user is None:
        return 0
    return _streak(set(finished_entries().filter(user=user).values_list("daily", flat=True)), day)


def _streak(played: set[date], day: date) -> int:
    last, streak = day if day in played else day - timedelta(days=1), 0
    while last - timedelta(days=streak) in played:
        streak += 1
    return streak


def streaks_of(among: QuerySet[Any], day: date) -> dict[User, int]:
    """Of those of these players who have one."""
    recent = finished_entries().filter(user__in=among, daily__gte=day - timedelta(days=1))
    players, played = User.objects.filter(pk__in=recent.values("user")), defaultdict(set)
    for user_id, each in finished_entries().filter(user__in=players).values_list("user", "daily"):
        played[user_id].add(each)
    return {user: _streak(played[user.pk], day) for user in players}


def tried_by(among: QuerySet[Any], day: date) -> set[User]:
    """Those whose try at the members' board is over, with a result or without."""
    entries = DailyEntry.objects.filter(daily=day, user__in=among, as_guest=False)
    over = entries.filter(seat__game__status=Status.COMPLETED)
    return set(User.objects.filter(pk__in=over.values("user")))
