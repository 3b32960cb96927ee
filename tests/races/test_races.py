"""Simultaneous calls from real threads, each with a database connection of its own."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

import pytest
from django.db import connection, transaction
from django.utils import timezone

from crosshoc_site.foundation.web.refusals import Refusal
from deck import checkout, settlement
from deck.gateways import trial
from deck.models import Lease, Order, OrderLine, Payment
from neocrush.engine.board import parse_board
from neocrush.engine.runs import legal_swaps
from neocrush.matches import computer, deadlines
from neocrush.matches.models import Match, Move, Seat
from neocrush.matches.swaps import SwapRequest, record_swap
from neocrush.matches.verification import discrepancies
from neocrush.play.settle import settle, settle_finished_games
from neocrush.play.starting import GameOptions, join, start_game
from neocrush.ranked.models import PlayerStats, Standing
from neocrush.solo.services import daily
from tests.factories import make_game, make_user, start_practice

pytestmark = pytest.mark.both_databases


def giving_way(execute, *query):
    """Or else a quick call could be over before the next thread had begun."""
    time.sleep(0.001)
    return execute(*query)


def together(*calls):
    """Return each call's result, or its refusal."""
    barrier = threading.Barrier(len(calls), timeout=60)

    def run(call):
        connection.ensure_connection()
        barrier.wait()
        try:
            with connection.execute_wrapper(giving_way):
                return call()
        except Refusal as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def first_swap(game, user):
    cells = legal_swaps(parse_board(game.seat_of(user.pk).board))[0]
    return SwapRequest(game.pk, user.pk, 1, *cells, timezone.now())


def test_many_join_the_last_seat_and_one_gets_it(member):
    game = start_game(member, GameOptions(mode="battle", max_players=2))
    answers = together(*(partial(join, game.pk, make_user(f"p{n}")) for n in range(8)))
    assert sum(isinstance(answer, Match) for answer in answers) == 1
    assert Seat.objects.count() == 2


def test_one_swap_from_many_tabs_is_applied_once_and_answered_alike(member):
    request = first_swap(start_practice(member, time_limit=60), member)
    answers = together(*[partial(record_swap, request)] * 6)
    assert len({json.dumps(answer) for answer in answers}) == Move.objects.count() == 1


def test_an_acknowledged_swap_is_always_in_the_result(member):
    def end_and_settle():
        deadlines.advance_due_games()
        settle_finished_games()

    acknowledged = 0
    for _ in range(15):
        game = start_practice(member, time_limit=60)
        Match.objects.filter(pk=game.pk).update(due_at=timezone.now() - timedelta(seconds=1))
        answer, *_ = together(
            partial(record_swap, first_swap(game, member)), end_and_settle, end_and_settle
        )
        acknowledged += 0 if isinstance(answer, Refusal) else answer["score"]
        Match.objects.filter(pk=game.pk, status="active").update(due_at=timezone.now())
        end_and_settle()
        assert discrepancies(Match.objects.get(pk=game.pk)) == []
    assert PlayerStats.objects.values_list("total_games", "total_score").get() == (15, acknowledged)


def test_one_players_games_settle_together_without_losing_a_point(member, settings):
    settings.RATE_LIMITS = False
    # Inserting the first row would itself make the others wait.
    PlayerStats.objects.create(user=member)
    games = [start_practice(member, time_limit=60) for _ in range(4)]
    total = sum(record_swap(first_swap(game, member))["score"] for game in games)
    Match.objects.update(due_at=timezone.now())
    deadlines.advance_due_games()
    together(*(partial(settle, game.pk) for game in games * 2))
    assert Standing.objects.get(board="total", period="all").score == total
    assert PlayerStats.objects.values_list("total_games", "total_score").get() == (4, total)


def test_a_double_click_places_one_order_and_racing_syncs_grant_one_lease(member):
    together(*[partial(checkout.place_order, member, make_game(), 3, 1)] * 5)
    order = Order.objects.get()
    trial.pay(order)
    together(*[partial(settlement.sync, order.pk)] * 5)
    assert (Payment.objects.count(), Lease.objects.count()) == (1, 1)


def test_leases_of_one_game_paid_together_never_overlap(member):
    game = make_game()
    # Orders for one game close one another, so these become that as a merge would make them.
    orders = [checkout.place_order(member, make_game(), months, 1) for months in (1, 3, 6, 12)]
    OrderLine.objects.update(game=game)
    for order in orders:
        trial.pay(order)
    together(*(partial(settlement.sync, order.pk) for order in orders))
    leases = list(Lease.objects.order_by("starts_at"))
    assert [lease.starts_at for lease in leases[1:]] == [lease.ends_at for lease in leases[:-1]]
    assert len(leases) == 4


def test_daily_tries_begun_together_are_one_game(member):
    games = together(*[partial(daily.start, member, countdown=False)] * 5)
    assert len({game.pk for game in games}) == member.dailies.count() == 1


def test_a_bot_that_many_processes_move_makes_one_move(member):
    game = start_game(member, GameOptions(mode="battle", max_players=2, bots=("hard",)))
    Match.objects.update(due_at=timezone.now(), starts_at=timezone.now())
    deadlines.advance_due_games()
    game.seats.filter(bot="hard").update(bot_moves_at=timezone.now())
    together(*[computer.move_due_bots] * 5)
    assert Move.objects.count() == 1


@pytest.mark.needs_services
def test_a_late_swap_does_not_wait_for_its_game_to_be_counted(member):
    """The other swaps of its batch would wait with it."""
    request = first_swap(game := start_practice(member, time_limit=60), member)
    Match.objects.filter(pk=game.pk).update(due_at=timezone.now())
    deadlines.advance_due_games()

    def swap_without_waiting():
        connection.cursor().execute("SET lock_timeout = 1")
        return record_swap(request)

    with transaction.atomic():
        Match.objects.locked().get(pk=game.pk)
        [answer] = together(swap_without_waiting)
    assert answer.code == "not_playing"
