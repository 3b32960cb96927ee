"""Playing a seasonal event's levels, its leaderboard, and its rewards."""

from collections import defaultdict
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Max, QuerySet

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.web.refusals import BadInput, NotSignedIn, WrongState
from neocrush.events.models import CHALLENGE_PREFIX, COPIED_FIELDS, Event, EventLevel, EventTry
from neocrush.matches import services as matches
from neocrush.matches.choices import OVER, Ending, Mode, Status
from neocrush.matches.models import SEAT_SCORE, Match, Seat
from neocrush.ranked.services import leaderboards
from neocrush.rewards.models import Trophy
from neocrush.rewards.prizes import award


@transaction.atomic
def start(user: User, challenge_id: str, *, countdown: bool) -> Match:
    key = challenge_id.removeprefix(CHALLENGE_PREFIX)
    is_key = key.isascii() and key.isdecimal() and len(key) < 18
    if not (is_key and (level := EventLevel.objects.filter(pk=key).first())):
        raise BadInput.in_field("challenge", "There is no such level.")
    if user.is_guest:
        raise NotSignedIn("Sign in to play an event's levels.")
    if not level.event.is_open:
        raise WrongState("This event is not open.")
    for earlier in Match.objects.filter(event_try__level=level, host=user).exclude(status__in=OVER):
        matches.discard(earlier.pk)
    game = matches.start_solo(user, new_game(level), countdown=countdown)
    EventTry.objects.create(game=game, level=level)
    return game


def new_game(level: EventLevel) -> Match:
    copied = {name: getattr(level, name) for name in COPIED_FIELDS}
    return Match(mode=Mode.LEVEL, private=True, for_leaderboards=False, **copied)


def _wins(event: Event) -> QuerySet[Seat]:
    tries = Seat.objects.filter(game__event_try__level__event=event, game__status=Status.COMPLETED)
    return tries.filter(
        ending=Ending.GOAL, ends_at__lt=event.ends_at, game__hints=False, user__is_banned=False
    )


def _bests(wins: QuerySet[Seat]) -> list[tuple[int, int, int]]:
    """Each is a member's id, a level's, and the score."""
    by_level = wins.values_list("user", "game__event_try__level")
    return list(by_level.annotate(best=Max(SEAT_SCORE)).order_by("user"))


def bests_of(event: Event, user: User | None) -> dict[int, int]:
    bests = _bests(_wins(event).filter(user=user)) if user else []
    return {level: score for _, level, score in bests}


@dataclass(frozen=True)
class Place:
    rank: int
    user: User
    levels: int
    score: int


def leaders(event: Event) -> list[Place]:
    """By levels beaten, and then by the sum of the best score at each. Equals share a rank."""
    scores: defaultdict[int, list[int]] = defaultdict(list)
    for user_id, _, score in _bests(_wins(event)):
        scores[user_id].append(score)
    ordered = sorted(((len(each), sum(each), -key) for key, each in scores.items()), reverse=True)
    users, first_with = User.objects.in_bulk(scores), dict[tuple[int, int], int]()
    return [
        Place(first_with.setdefault((levels, score), rank), users[-key], levels, score)
        for rank, (levels, score, key) in enumerate(ordered, 1)
    ]


def count_game(game: Match) -> None:
    event = game.mode == Mode.LEVEL and Event.objects.filter(levels__tries=game.pk).first()
    if not event:
        return
    rooms.changed(leaderboards.ROOM)
    if game.host and len(bests_of(event, game.host)) == event.levels.count():
        title, url = f"Beat every level of {event.title}", event.get_absolute_url()
        award(Trophy(user=game.host, key=f"event.{event.pk}.levels", title=title, url=url))


def uncount_game(game: Match) -> None:
    event = Event.objects.filter(levels__tries=game.pk).first()
    if event and len(bests_of(event, game.host)) < event.levels.count():
        Trophy.objects.filter(user=game.host_id, key=f"event.{event.pk}.levels").delete()
