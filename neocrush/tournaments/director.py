"""Draws a tournament's rounds and collects their results, from stored rows alone.

So after a restart it goes on where it was.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import count
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from crosshoc_site.foundation.background import jobs
from crosshoc_site.foundation.database.bulk import update_objects
from crosshoc_site.foundation.notifications.bell import notify, notify_each
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.web.refusals import get_or_refuse
from neocrush.clubs.models import Club
from neocrush.matches import contests, hosting
from neocrush.matches.announcements import LOBBY
from neocrush.matches.choices import OVER, Cancellation, Ending, GameType
from neocrush.matches.models import Match, Seat
from neocrush.matches.score_schemas import ranked
from neocrush.tournaments import formats, signals
from neocrush.tournaments.models import Entrant, Format, Pairing, Status, Tournament

COUNTDOWN = timedelta(seconds=20)
UNRATED, UNRATED_MU = 1000, 25.0


def locked(tournament_id: UUID) -> Tournament:
    """This lock comes before those of the tournament's games."""
    return get_or_refuse(
        Tournament.objects.select_for_update(no_key=True), tournament_id, "tournament"
    )


def save(tournament: Tournament) -> None:
    tournament.save()
    rooms.changed(tournament.room)
    rooms.changed(LOBBY)
    if tournament.club_id:
        rooms.changed(Club(pk=tournament.club_id).room)


@contextmanager
def changing(tournament_id: UUID) -> Iterator[Tournament]:
    with transaction.atomic():
        yield (tournament := locked(tournament_id))
        save(tournament)


def advance_tournaments() -> None:
    ended = Pairing.objects.filter(
        tournament=OuterRef("pk"), first_points=None, game__status__in=OVER
    )
    due = Q(status=Status.WAITING, starts_at__lte=timezone.now())
    due |= Q(Exists(ended), status=Status.ACTIVE)
    in_rounds = Tournament.objects.filter(due).exclude(format=Format.ARENA)
    jobs.for_each(in_rounds.values_list("pk", flat=True), _advance)


def _advance(tournament_id: UUID) -> None:
    with changing(tournament_id) as tournament:
        if tournament.status == Status.WAITING:
            begin(tournament)
        elif tournament.status == Status.ACTIVE:
            _collect_results(tournament)
            _go_on(tournament)


def present_at(tournament: Tournament) -> QuerySet[Entrant]:
    present = tournament.entrants.filter(is_checked_in=True, user__is_banned=False)
    if tournament.club:
        present = present.filter(user__in=tournament.club.members.values("user"))
    return present


def begin(tournament: Tournament) -> None:
    """Those who have checked in are seeded by rating, and then by who signed up first."""
    present = present_at(tournament)
    rating = Coalesce(F("user__stats__rating"), UNRATED)
    if tournament.is_of_duels:
        rating = Coalesce(F("user__stats__duel_mu"), UNRATED_MU)
    entrants = list(present.order_by(rating.desc(), "id"))
    tournament.starts_at = timezone.now()
    if len(entrants) < 2:
        call_off(tournament, "is called off, since fewer than two checked in")
        return
    for seed, entrant in enumerate(entrants, 1):
        entrant.seed = seed
    update_objects(Entrant, entrants, ["seed"])
    chosen = None if tournament.is_knockout else tournament.rounds
    tournament.status, tournament.rounds = (
        Status.ACTIVE,
        chosen or formats.rounds_for(len(entrants)),
    )
    signals.began.send(Tournament, tournament=tournament)
    _go_on(tournament)


def call_off(tournament: Tournament, how: str = "is called off") -> None:
    tournament.status, tournament.finished_at = Status.CANCELLED, timezone.now()
    entrants = tournament.entrants.filter(has_withdrawn=False).values_list("user", flat=True)
    notify(entrants, Subject.TOURNAMENT, f"{tournament.name} {how}.", tournament.get_absolute_url())


def seeded(tournament: Tournament) -> dict[int, Entrant]:
    entrants = tournament.entrants.select_related("user")
    return {entrant.seed: entrant for entrant in entrants if entrant.seed}


def standings(tournament: Tournament, size: int) -> list[formats.Record]:
    return formats.standings(size, _results(tournament), knockout=tournament.is_knockout)


def _results(tournament: Tournament) -> list[formats.Result]:
    return [pairing.result for pairing in tournament.pairings.exclude(first_points=None)]


def _go_on(tournament: Tournament) -> None:
    """A round of nothing but byes is over at once, so this may begin several."""
    while tournament.status == Status.ACTIVE and not tournament.pairings.filter(first_points=None):
        entrants = seeded(tournament)
        out = {seed for seed, each in entrants.items() if each.has_withdrawn or each.user.is_banned}
        draw = formats.knockout_round if tournament.is_knockout else formats.swiss_round
        is_last = tournament.round == tournament.rounds
        if pairs := not is_last and draw(len(entrants), _results(tournament), out):
            _begin_round(tournament, pairs, entrants)
        else:
            _finish(tournament)


def _begin_round(
    tournament: Tournament, pairs: list[formats.Pair], entrants: dict[int, Entrant]
) -> None:
    tournament.round += 1
    totals = {record.seed: record.score for record in standings(tournament, len(entrants))}
    pairings, to_play = [], []
    for table, (first, second) in enumerate(pairs, 1):
        pairing = Pairing(
            tournament=tournament, round=tournament.round, table=table, first=first, second=second
        )
        pairings.append(pairing)
        if first and second:
            seats = [Seat(user=entrants[s].user, earlier_score=totals[s]) for s in (first, second)]
            to_play.append((pairing, seats))
        else:
            pairing.first_points, pairing.second_points = bool(first), bool(second)
    alone = [entrants[a or b or 0].user_id for a, b in pairs if bool(a) != bool(b)]
    news = f"You have a bye in round {tournament.round} of {tournament.name}."
    notify(alone, Subject.TOURNAMENT, news, tournament.get_absolute_url())
    _give_games(tournament, to_play)
    Pairing.objects.bulk_create(pairings)


def _give_games(tournament: Tournament, to_play: list[tuple[Pairing, list[Seat]]]) -> None:
    tables = []
    for pairing, seats in to_play:
        pairing.game = Match(
            game_type=GameType.TOURNAMENT,
            mode=tournament.mode,
            title=tournament.name,
            round=tournament.round,
            time_limit=tournament.time_limit,
        )
        tables.append((pairing.game, seats))
    urls = {seat.user_id: game.get_absolute_url() for game, seats in tables for seat in seats}
    hosting.pair(tables, COUNTDOWN)
    news = f"Your game in round {tournament.round} of {tournament.name} is starting."
    notify_each(urls, Subject.TOURNAMENT, news, push_for=hosting.A_START_IS_NEWS_FOR)


def _collect_results(tournament: Tournament) -> None:
    ended = list(tournament.pairings.filter(first_points=None, game__status__in=OVER))
    games = Match.objects.with_seats().in_bulk([pairing.game_id for pairing in ended])
    gone, to_replay = [], []
    for pairing in ended:
        game = games[pairing.game_id]
        if game.cancelled_for == Cancellation.OUTAGE:
            again = [Seat(user=s.user, earlier_score=s.earlier_score) for s in game.seats.all()]
            to_replay.append((pairing, again))
        else:
            gone += decide(pairing, game)
    _withdraw(tournament, gone)
    _give_games(tournament, to_replay)
    changed = ["game", "first_points", "second_points", "first_score", "second_score"]
    update_objects(Pairing, ended, changed)


def _withdraw(tournament: Tournament, user_ids: list[int | None]) -> None:
    absent = tournament.entrants.filter(user__in=user_ids, has_withdrawn=False)
    news = f"You made no move, and are withdrawn from {tournament.name}."
    told = list(absent.values_list("user", flat=True))
    notify(told, Subject.TOURNAMENT, news, tournament.get_absolute_url())
    absent.update(has_withdrawn=True)


def decide(pairing: Pairing, game: Match, win: int = 1) -> list[int | None]:
    """Return who has gone: whoever never moved, unless their rival had given up by then."""
    first, second = game.seats.all()
    winners = [s for rank, s in ranked(game) if rank == 1 and s.ending != Ending.RESIGNED]
    pairing.first_points, pairing.second_points = (
        win / len(winners) if seat in winners else 0 for seat in (first, second)
    )
    pairing.first_score, pairing.second_score = first.score, second.score
    return [seat.user_id for seat in contests.absentees(game) if seat not in winners]


def _finish(tournament: Tournament) -> None:
    give_places(tournament)
    tournament.status, tournament.finished_at = Status.COMPLETED, timezone.now()
    tournament.rounds = tournament.round


def give_places(tournament: Tournament) -> None:
    entrants, movers = seeded(tournament), movers_in(tournament)
    in_order = [entrants[record.seed] for record in standings(tournament, len(entrants))]
    number_places(tournament, [(e, e.user_id in movers or not e.has_withdrawn) for e in in_order])


def movers_in(tournament: Tournament) -> set[int]:
    seats = Seat.objects.filter(game__pairing__tournament=tournament, seq__gt=0)
    return set(seats.values_list("user", flat=True))


def number_places(tournament: Tournament, in_order: list[tuple[Entrant, bool]]) -> None:
    """Others move up past whoever did not take part, is banned, or had a held result voided."""
    seats = Seat.objects.filter(game__pairing__tournament=tournament)
    voided = seats.filter(is_held=True, game__cancelled_for=Cancellation.VOID)
    disqualified, places = set(voided.values_list("user", flat=True)), count(1)
    for each, took_part in in_order:
        is_fair = not (each.user.is_banned or each.user_id in disqualified)
        each.place = next(places) if took_part and is_fair else None
    update_objects(Entrant, [each for each, _ in in_order], ["place"])
