"""Holds the database against what people were told. It runs with the site's settings."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from math import inf

from django.db.models import Count, Sum

from benchmarks.chaos.shoppers import KEYS
from benchmarks.chaos.town import Told
from deck.models import CreditEntry, Lease, Loan, Order, Payment, Unit
from neocrush.engine import player as engine
from neocrush.matches.choices import OVER, Status
from neocrush.matches.models import Match, Seat
from neocrush.matches.verification import discrepancies
from neocrush.ranked.models import PlayerStats
from neocrush.rewards.models import Trophy
from neocrush.rewards.prizes import PODIUM
from neocrush.tournaments.models import Tournament
from tests import boards


def moves(told: Told) -> Iterator[str]:
    lost = set(told.acknowledged)
    for seat in Seat.objects.select_related("game").filter(seq__gt=0):
        player = engine.begin(seat.setup)
        for seq, swap in enumerate(seat.swaps(), 1):
            lost.discard(key := f"{seat.game_id} {seat.user_id} {seq}")
            if json.loads(json.dumps(boards.written(swap[:2]))) != told.sent.get(key):
                yield f"Stored, but never sent: {key}"
            player = engine.play(player, swap).player
            if told.acknowledged.get(key, player.score) != player.score:
                yield f"Acknowledged with another score: {key}"
    yield from (f"Acknowledged, but lost: {key}" for key in lost)


def games(told: Told) -> Iterator[str]:
    for game in Match.objects.with_seats().exclude(starts_at=None):
        if game.status not in OVER or game.needs_settling:
            yield f"Not ended and settled: {game.pk}"
        # An outage may cancel a game during its countdown, when it has no board to replay.
        if game.status == Status.COMPLETED or any(seat.board for seat in game.seated):
            yield from discrepancies(game)
    seats = Seat.objects.filter(game__status=Status.COMPLETED).values_list("user")
    played = seats.annotate(Count("pk"), score=Sum("running_score") + Sum("perfect_bonus"))
    if set(played) != set(PlayerStats.objects.values_list("user", "total_games", "total_score")):
        yield "The players' totals are not the sum of their games"


def payments(told: Told) -> Iterator[str]:
    taken = Counter((str(p.order_id), p.amount_cents) for p in Payment.objects.all())
    if taken != Counter(told.paid.items()):
        yield "The payments on record are not those that were made"
    returned = Payment.objects.filter(refunded_cents__gt=0)
    if {str(p.order_id): p.refunded_cents for p in returned} != told.refunded:
        yield "The refunds on record are not those that were made"
    bought = Counter(map(str, Lease.objects.values_list("line__order", flat=True)))
    if bought != Counter([*told.paid]):
        yield "Not every payment bought exactly one lease"
    if Order.objects.count() != len(told.paid):
        yield "A repeated checkout made a second order"


def keys(told: Told) -> Iterator[str]:
    yield from (f"Paid, but got no key: {each}" for each in told.keys if each["key"] not in KEYS)
    for one, other in combinations(sorted(told.keys, key=lambda each: each["since"]), 2):
        if one["key"] == other["key"] and other["since"] < one.get("until", inf):
            yield f"A key was with two people: {one}, {other}"
    kept = {(each["key"], each["holder"]) for each in told.keys if "until" not in each}
    lent = Loan.objects.filter(state=Loan.State.LENT)
    if kept != {(loan.unit and loan.unit.text, loan.owner_id) for loan in lent}:
        yield "The keys on loan are not those that members hold"
    if Counter(unit.text for unit in Unit.objects.filter(retired_at=None)) != Counter(KEYS):
        yield "The stock is not what was imported"


def tournaments(told: Told) -> Iterator[str]:
    for tournament in (Tournament.objects.get(pk=pk) for pk in told.tournaments):
        is_open = tournament.pairings.filter(first_points=None).exists()
        if is_open or tournament.status != Status.COMPLETED:
            yield f"A tournament has not ended: {tournament.pk}"
        elif tournament.is_arena:
            yield from _standings(tournament, told)
        else:
            yield from _results(tournament, told)
        yield from _prizes(tournament)


def _outcomes(tournament: Tournament, told: Told) -> Iterator[tuple[int, float, float | None]]:
    """For each side of each game: the player, their share of the win as told, and their points."""
    users = dict(tournament.entrants.values_list("seed", "user"))
    for each in tournament.pairings.filter(game__status=Status.COMPLETED):
        sides = [(users[each.first], each.first_points), (users[each.second], each.second_points)]
        # Both may have been kept away until it was over, and told nothing.
        winners = told.winners.get(str(each.game_id), [user for user, points in sides if points])
        for user, points in sides:
            yield user, 1 / len(winners) if user in winners else 0, points


def _results(tournament: Tournament, told: Told) -> Iterator[str]:
    for user, share, points in _outcomes(tournament, told):
        if points != share:
            yield f"A result is {points}, and {user} was told {share}: {tournament.pk}"


def _standings(tournament: Tournament, told: Told) -> Iterator[str]:
    points, streaks = defaultdict[int, float](int), Counter[int]()
    for user, share, _ in _outcomes(tournament, told):
        streaks[user] = streaks[user] + 1 if share == 1 else 0
        points[user] += share * (4 if streaks[user] > 2 else 2)
    for user, listed in tournament.arena.players.values_list("entrant__user", "points"):
        if listed != points[user]:
            yield f"An arena's points are not those of {user}'s games: {tournament.pk}"


def _prizes(tournament: Tournament) -> Iterator[str]:
    podium = tournament.entrants.filter(place__lte=PODIUM).values_list("place", "user")
    trophies = Trophy.objects.filter(key=tournament.room).values_list("place", "user")
    if Counter(podium) != Counter(trophies) or len(dict(podium)) != len(podium):
        yield f"The trophies are not one for each place on the podium: {tournament.pk}"
    paid = CreditEntry.objects.filter(key__contains=tournament.room).values_list("user", "cents")
    if list(paid) != [(user, tournament.prize_cents) for place, user in podium if place == 1]:
        yield f"The prize was not paid once, to the winner: {tournament.pk}"


AUDITS = [moves, games, payments, keys, tournaments]
