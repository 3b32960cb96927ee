from datetime import timedelta
from functools import partial

import pytest
from django.db.models import F
from django.utils import timezone

from deck.models import CreditEntry
from neocrush.chat import services as chat
from neocrush.chat.models import Message
from neocrush.matches import services
from neocrush.matches.deadlines import advance_due_games
from neocrush.matches.models import Match, Seat
from neocrush.matches.swaps import record_swap
from neocrush.play.settle import settle_finished_games
from neocrush.play.starting import GameOptions, join, rematch, start_game
from neocrush.ranked.models import PlayerStats, RatedResult
from neocrush.ranked.services import queue
from neocrush.tournaments import director
from neocrush.tournaments import services as tournaments
from neocrush.tournaments.jobs import reward_tournaments
from neocrush.tournaments.models import Pairing, Tournament
from tests.factories import make_user
from tests.races.test_races import first_swap, together

pytestmark = pytest.mark.both_databases


def tick():
    advance_due_games()
    settle_finished_games()


def begin_and_move(game_id, *players):
    Match.objects.filter(pk=game_id).update(due_at=timezone.now())
    tick()
    # Or a move at once would be held for its pace.
    Match.objects.filter(pk=game_id).update(starts_at=timezone.now() - timedelta(seconds=5))
    for player in players:
        record_swap(first_swap(Match.objects.get(pk=game_id), player))


@pytest.mark.parametrize("seconds", [10, 121], ids=["in play", "out of time"])
def test_the_scheduler_and_both_resignations_together_give_one_result_and_one_rating_change(
    clock, seconds
):
    for number in range(4):
        one, other = make_user(f"a{number}"), make_user(f"b{number}")
        game = start_game(one, GameOptions(mode="battle", rated=True, opponent_id=other.pk))
        join(game.pk, other)
        begin_and_move(game.pk, one, other)
        clock.shift(seconds)
        together(tick, tick, *(partial(services.leave, game.pk, each) for each in (one, other)))
        together(tick, tick)
    assert RatedResult.objects.count() == Seat.objects.filter(game__status="completed").count() == 8
    assert set(PlayerStats.objects.values_list("rated_games", "total_games")) == {(1, 1)}
    assert not Seat.objects.exclude(user__stats__rating=1000 + F("rating_change")).exists()


def test_many_seek_at_once_and_each_gets_one_game():
    together(*(partial(queue.join, make_user(f"p{n}")) for n in range(8)))
    together(*[queue.pair_waiting] * 3)
    assert (Match.objects.count(), Seat.objects.values("user").distinct().count()) == (4, 8)


def test_two_rated_challenges_accepted_together_seat_a_player_once(member):
    options = GameOptions(mode="battle", rated=True, opponent_id=member.pk)
    games = [start_game(make_user(f"p{n}"), options) for n in range(4)]
    together(*(partial(join, game.pk, member) for game in games))
    assert member.seats.count() == 1


def test_ranked_challenges_sent_to_each_other_together_are_one_game(member, friend):
    options = partial(GameOptions, mode="battle", rated=True)
    pairs = [(member, friend), (friend, member)]
    together(*(partial(start_game, one, options(opponent_id=other.pk)) for one, other in pairs))
    assert Match.objects.get().is_full


def test_rematches_asked_for_together_are_one_game(member, friend):
    game = start_game(member, GameOptions(mode="battle", max_players=2))
    join(game.pk, friend)
    begin_and_move(game.pk)
    for player in (member, friend):
        services.leave(game.pk, player)
    again = together(*(partial(rematch, game.pk, each) for each in (member, friend) * 2))
    assert len({each.pk for each in again}) == 1
    assert Seat.objects.count() == 4


def test_many_processes_run_one_tournament_and_pay_one_prize(staff):
    cup = tournaments.create(staff, Tournament(name="Cup", max_players=2, prize_cents=500))
    together(*(partial(tournaments.join, cup.pk, make_user(f"p{n}")) for n in range(6)))
    game = Pairing.objects.get().game
    winner, loser = (seat.user for seat in game.seats.all())
    begin_and_move(game.pk, winner)
    services.leave(game.pk, loser)
    together(*[director.advance_tournaments] * 4)
    together(*[reward_tournaments] * 4)
    assert CreditEntry.objects.values_list("user", "cents").get() == (winner.pk, 500)


def test_messages_sent_together_keep_to_the_limit(member):
    together(*[partial(chat.say, "lobby", member, "hello")] * 8)
    assert Message.objects.count() == 5
