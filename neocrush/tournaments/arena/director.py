"""Starts arenas, collects their results, pairs whoever waits, and ends them.

Like the other formats, it goes by stored rows alone. A function that takes a tournament needs it
locked.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict, fields
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from crosshoc_site.foundation.background import jobs
from crosshoc_site.foundation.database.bulk import update_objects
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from neocrush.matches import hosting
from neocrush.matches.choices import OVER, GameType
from neocrush.matches.models import Match, Seat
from neocrush.tournaments import director, signals
from neocrush.tournaments.arena import rules
from neocrush.tournaments.models import (
    ArenaPlayer,
    Entrant,
    Format,
    Pairing,
    Status,
    Tournament,
)

# Those who finish within this time are paired together, so that each has rivals to choose from.
GATHERING = timedelta(seconds=3)
# Time to read the last result, and for the next game's page to arrive.
COUNTDOWN = timedelta(seconds=10)
RESULT = ["first_points", "second_points", "first_score", "second_score"]


def advance_arenas() -> None:
    due = Q(status=Status.WAITING, starts_at__lte=timezone.now()) | Q(status=Status.ACTIVE)
    arenas = Tournament.objects.filter(due, format=Format.ARENA)
    jobs.for_each(arenas.values_list("pk", flat=True), advance)


@transaction.atomic
def advance(tournament_id: UUID) -> None:
    tournament = director.locked(tournament_id)
    if tournament.status == Status.WAITING:
        begin(tournament)
    elif tournament.status != Status.ACTIVE or not go_on(tournament):
        return
    director.save(tournament)


def begin(tournament: Tournament) -> None:
    """With however few, since others may join later."""
    arena, now = tournament.arena, timezone.now()
    tournament.status, tournament.starts_at = Status.ACTIVE, now
    arena.ends_at = now + timedelta(minutes=arena.minutes)
    arena.save()
    absent = tournament.entrants.filter(is_checked_in=False)
    pause(tournament, list(absent.values_list("user", flat=True)), "did not check in")
    _pair(tournament, now, are_others_playing=False)
    signals.began.send(Tournament, tournament=tournament)


def go_on(tournament: Tournament) -> bool:
    """Return whether anything has changed."""
    has_collected, now = collect_results(tournament), timezone.now()
    is_played = tournament.pairings.filter(first_points=None).exists()
    if not tournament.arena.is_out_of_time:
        return _pair(tournament, now, are_others_playing=is_played) or has_collected
    if not is_played:
        _finish(tournament)
    return has_collected or not is_played


def pause(tournament: Tournament, user_ids: Collection[int | None], why: str) -> None:
    absent = tournament.entrants.filter(user__in=user_ids, has_withdrawn=False)
    news = f"You {why}, so you are paused in {tournament.name}. Come back when you like."
    told = list(absent.values_list("user", flat=True))
    notify(told, Subject.TOURNAMENT, news, tournament.get_absolute_url())
    absent.update(has_withdrawn=True)


def collect_results(tournament: Tournament) -> bool:
    ended = list(tournament.pairings.filter(first_points=None, game__status__in=OVER))
    if not ended:
        return False
    games = Match.objects.with_seats().in_bulk([pairing.game_id for pairing in ended])
    gone = []
    for pairing in ended:
        pairing.first_points = pairing.second_points = 0
        if (game := games[pairing.game_id]).status == Status.COMPLETED:
            gone += director.decide(pairing, game, win=rules.WIN)
    update_objects(Pairing, ended, RESULT)
    pause(tournament, gone, "made no move")
    seeds = [seed for each in ended for seed in (each.first, each.second)]
    players = tournament.arena.players.filter(entrant__seed__in=seeds)
    players.update(ready_at=timezone.now())
    recount(tournament, seeds)
    return True


def recount(tournament: Tournament, seeds: Collection[int | None]) -> None:
    """Work these players' points out from all their games. One that was cancelled gives none."""
    theirs = tournament.pairings.filter(Q(first__in=seeds) | Q(second__in=seeds))
    theirs = theirs.exclude(first_points=None)
    columns = ["pk", "game__status", "first", "second", *RESULT]
    tallies = defaultdict[int | None, rules.Tally](rules.Tally)
    corrections = defaultdict[tuple[str, int], list[int]](list)
    for row in theirs.values(*columns):
        for side, other in [("first", "second"), ("second", "first")]:
            if row[side] not in seeds:
                continue
            game = row[other], row[f"{side}_points"], row[f"{side}_score"]
            points = tallies[row[side]].add(*game) if row["game__status"] == Status.COMPLETED else 0
            if points != row[f"{side}_points"]:
                corrections[f"{side}_points", points].append(row["pk"])
    for (column, points), ids in corrections.items():
        Pairing.objects.filter(pk__in=ids).update(**{column: points})
    players = tournament.arena.players.filter(entrant__seed__in=seeds)
    counted = [
        ArenaPlayer(pk=pk, **asdict(tallies[seed]))
        for pk, seed in players.values_list("pk", "entrant__seed")
    ]
    update_objects(ArenaPlayer, counted, [each.name for each in fields(rules.Tally)])


def _pair(tournament: Tournament, now: datetime, *, are_others_playing: bool) -> bool:
    present = tournament.arena.players.filter(
        entrant__has_withdrawn=False, entrant__user__is_banned=False, ready_at__lte=now
    )
    pool = {each.entrant.seed or 0: each for each in present.in_order()}
    if are_others_playing and _is_gathering(pool.values(), now):
        return False
    # Of two games that are out of step, one ends within this time of the other.
    patience = timedelta(seconds=tournament.time_limit / 2) + COUNTDOWN
    may_repeat_since = now - patience if are_others_playing else now
    pairs = rules.pair([_waiting(each, may_repeat_since) for each in pool.values()])
    if pairs:
        _give_games(tournament, [(pool.pop(a), pool.pop(b)) for a, b in pairs])
    if len(pool) == 1 and not (odd := pool.popitem()[1]).is_passed_over:
        odd.waits, odd.is_passed_over = odd.waits + 1, True
        odd.save(update_fields=["waits", "is_passed_over"])
    return bool(pairs)


def _is_gathering(pool: Iterable[ArenaPlayer], now: datetime) -> bool:
    """It does not count from whoever was left over last time, or no crowd would ever form."""
    arrivals = [each.ready_at or now for each in pool if not each.is_passed_over]
    return bool(arrivals) and now < min(arrivals) + GATHERING


def _waiting(player: ArenaPlayer, may_repeat_since: datetime) -> rules.Waiting:
    return rules.Waiting(
        seed=player.entrant.seed or 0,
        points=player.points,
        last_rival=player.last_rival,
        team=player.guild_id,
        waits=player.waits,
        is_passed_over=player.is_passed_over,
        may_repeat=(player.ready_at or may_repeat_since) <= may_repeat_since,
    )


def _give_games(tournament: Tournament, pairs: list[tuple[ArenaPlayer, ArenaPlayer]]) -> None:
    """Each draw is a round, though most have only a few games."""
    tournament.round += 1
    pairings, tables = [], []
    for table, pair in enumerate(pairs, 1):
        one, other = (each.entrant for each in pair)
        game = Match(
            game_type=GameType.TOURNAMENT,
            mode=tournament.mode,
            title=tournament.name,
            time_limit=tournament.time_limit,
        )
        tables.append((game, [Seat(user=e.user, as_guest=e.user.is_guest) for e in (one, other)]))
        place = {"tournament": tournament, "round": tournament.round, "table": table}
        pairings.append(Pairing(first=one.seed, second=other.seed, game=game, **place))
    paired = ArenaPlayer.objects.filter(pk__in=[each.pk for pair in pairs for each in pair])
    paired.update(ready_at=None, is_passed_over=False)
    hosting.pair(tables, COUNTDOWN)
    Pairing.objects.bulk_create(pairings)


def _finish(tournament: Tournament) -> None:
    if not Seat.objects.filter(game__pairing__tournament=tournament, seq__gt=0).exists():
        director.call_off(tournament, "is over, with no game played")
        return
    give_places(tournament)
    tournament.status, tournament.finished_at = Status.COMPLETED, timezone.now()


def give_places(tournament: Tournament) -> None:
    """For those who made a move and were not removed. A game may have been voided since."""
    recount(tournament, set(tournament.entrants.values_list("seed", flat=True)))
    movers = director.movers_in(tournament)
    ranked: list[tuple[Entrant, bool]] = [
        (each.entrant, each.entrant.user_id in movers and not each.is_removed)
        for each in tournament.arena.players.in_order()
    ]
    director.number_places(tournament, ranked)
