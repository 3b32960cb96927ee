from datetime import timedelta
from random import Random

import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from pytest_django.asserts import assertContains

from neocrush.engine import duel as rules
from neocrush.engine.board import parse_board
from neocrush.engine.foresight import best_option
from neocrush.engine.runs import legal_swaps
from neocrush.matches import game_cache
from neocrush.matches.computer import move_due_bots
from neocrush.matches.models import Match, Move, Seat
from neocrush.matches.swaps import SwapRequest, record_swaps
from neocrush.matches.verification import discrepancies
from neocrush.play.settle import void
from neocrush.ranked.models import SeasonEntry, Standing
from neocrush.solo.duel_lesson import lesson
from tests import boards
from tests.factories import Api
from tests.neocrush.clubs.conftest import client_of
from tests.neocrush.conftest import GAMES, Table
from tests.neocrush.tournaments.arenas import Evening


def strike(table):
    you = table.game["you"]
    return table.swap(lambda _: boards.written(boards.best_swap(you)), you=you)


def attack(table, wait):
    """Play until something is sent."""
    while True:
        wait(1.5)
        if (move := strike(table))["strike"]["sent"]:
            return move


def knock_out(winner, wait):
    while winner.game["status"] == "active":
        strike(winner)
        sides = Match.objects.get(pk=winner.id).duel.sides
        wait(5 if max(side.load for side in sides) >= rules.KNOCKOUT_ICE else 2)
    assert Match.objects.get(pk=winner.id).duel.is_knockout


def pile_on(table, amount, in_ms):
    """An attack on the first seat that no swap has sent."""
    game = Match.objects.get(pk=table.id)
    incoming = (rules.Attack(amount, game.play_ms(timezone.now()) + in_ms),)
    game.keep_duel(rules.Duel(120_000, (rules.Side(incoming=incoming), rules.Side())))
    game.version += 1
    game.save()


@pytest.fixture
def duel(new_battle):
    return new_battle(mode="duel")


def test_a_duel_is_for_two_and_starts_without_ice(new_game, member, staff, wait):
    asked = {"gameType": "multiplayer", "mode": "duel", "maxPlayers": 3}
    assert "maxPlayers" in Api(member).post(GAMES, asked, 422)["fields"]
    asked |= {"maxPlayers": 2, "timeLimit": 301}
    for game_type in ("multiplayer", "tournament"):
        assert "timeLimit" in Api(staff).post(GAMES, asked | {"gameType": game_type}, 422)["fields"]
    table = new_game(member, "multiplayer", mode="duel", bots=["hard"])
    wait(3)
    game = table.game
    assert (game["maxPlayers"], game["you"]["obstacles"]) == (2, [])
    assert [side["board"] for side in game["duel"]["sides"]] == [game["you"]["board"]] * 2


def test_an_attack_lands_by_the_clock_and_leaves_the_gems_as_they_were(duel, wait):
    mine, theirs = duel
    board, sent = theirs.game["you"]["board"], attack(mine, wait)["strike"]["sent"]
    wait(3.9)
    assert theirs.game["you"]["obstacles"] == []
    wait(0.1)
    you = theirs.game["you"]
    assert (len(you["obstacles"]), you["board"]) == (sent, board)
    assert mine.game["players"][0]["userId"] == mine.game["hostId"]


def test_a_swap_just_as_ice_lands_counts_and_a_later_one_is_refused_unrecorded(new_battle, clock):
    for seconds, status, seq in [(0.999, 200, 1), (1, 422, 0)]:
        mine, _ = new_battle(mode="duel")
        lowest = boards.written(legal_swaps(parse_board(mine.game["you"]["board"]))[-1])
        pile_on(mine, 39, in_ms=0)
        clock.shift(seconds)
        answer = mine.do("moves", {"seq": 1, **lowest}, status)
        assert answer["legal"] if seq else answer["code"] == "bad_swap"
        assert mine.game["you"]["seq"] == seq


def test_no_swap_is_taken_after_a_knockout_that_the_clock_has_yet_to_store(duel, clock):
    pile_on(duel[0], 40, in_ms=1000)
    clock.shift(1)
    for table in duel:
        assert table.swap(status=409)["code"] == "not_playing"


def test_a_knockout_ends_the_game_and_everything_replays(duel, wait, member, capsys):
    mine, theirs = duel
    strike(theirs)
    knock_out(mine, wait)
    game = mine.game
    assert [(p["rank"], p["ending"]) for p in game["players"]] == [(1, "goal"), (2, "knockout")]
    assert not Standing.objects.exists()
    call_command("verify_game", mine.id)
    assert "follows from the seed" in capsys.readouterr().out

    events = mine.api.get(f"{mine.path}/duel")["events"]
    assert events[-1]["duel"] == game["duel"]
    frames = mine.api.get(f"{mine.path}/frames")["frames"]
    assert frames[-1]["board"] == game["you"]["board"]
    assert sum(frame["strike"]["sent"] for frame in frames) == game["duel"]["sides"][0]["sent"]
    moment = mine.api.get(f"{mine.path}/review")["moments"][0]
    best = "".join(str(index) for at in moment["best"]["swap"] for index in at)
    retried = mine.api.get(f"{mine.path}/review/{moment['seq']}?swap={best}")
    assert (retried["isBest"], retried["gain"]) == (True, moment["best"]["gain"])
    assertContains(client_of(member).get(f"{mine.path}/result"), "You win by a knockout!")

    Move.objects.filter(seat__user=member).update(at_ms=1)
    assert discrepancies(Match.objects.with_seats().get(pk=mine.id))


@pytest.mark.both_databases
@pytest.mark.parametrize("number", range(3))
def test_the_log_gives_the_duel_whatever_the_processes_did(new_battle, wait, clock, number):
    """Batches, swaps that overtake each other, a clock that lags, lost memory and resending."""
    dice, (mine, _) = Random(number), new_battle(mode="duel", timeLimit=40)
    battle, _ = new_battle()
    game_id, answers = Match.objects.get(pk=mine.id).pk, {}

    def request(seat):
        ice = seat.side.ice if seat.side else ()
        swap = best_option(parse_board(seat.board), locked=ice).swap
        arrived_at = timezone.now() - dice.choice([0, 0, 90]) * timedelta(milliseconds=1)
        return SwapRequest(seat.game_id, seat.user_id, seat.seq + 1, *swap, arrived_at)

    while (game := Match.objects.with_seats().get(pk=game_id)).status == "active":
        seats = dice.sample(list(game.seated), dice.choice([1, 2]))
        seats += Seat.objects.filter(game=battle.id)[:1]
        for asked, answer in zip(
            batch := list(map(request, seats)), record_swaps(batch), strict=True
        ):
            if asked.game_id == game_id and not isinstance(answer, Exception):
                answers[asked] = answer
        if dice.random() < 0.3:
            game_cache._kept.clear()
        dice.choice([wait, clock.shift])(dice.choice([0.4, 1.3, 2, 4]))

    mine.verify()
    assert game.duel.sides[0].sent
    assert game.duel.sides[1].sent
    for asked in dice.sample(list(answers), 5):
        user = Seat.objects.get(game=game_id, user=asked.user_id).user
        swap = {"seq": asked.seq, **boards.written((asked.source, asked.target))}
        again = Table(Api(user), mine.id, clock).do("moves", swap)
        assert again | {"endsAt": None} == answers[asked] | {"endsAt": None}


def test_a_duels_swap_takes_no_more_queries_than_a_battles(new_battle, clock):
    def queries(mode):
        seat = Seat.objects.filter(game=new_battle(mode=mode)[0].id)[0]
        swap = legal_swaps(parse_board(seat.board))[0]
        with CaptureQueriesContext(connection) as captured:
            [move] = record_swaps(
                [SwapRequest(seat.game_id, seat.user_id, 1, *swap, timezone.now())]
            )
        assert move["legal"]
        return len(captured)

    assert queries("duel") == queries("battle")


def test_leaving_loses_at_once_and_nobody_can_stop_while_ahead(duel, wait):
    mine, theirs = duel
    attack(mine, wait)
    mine.do("score", mine.game["players"][0], 409)
    game = mine.do("leave")
    assert (game["status"], game["players"][1]["ending"]) == ("completed", "resigned")
    theirs.verify()


def test_bots_play_a_duel_to_its_end(new_game, member, wait):
    table = new_game(member, "multiplayer", mode="duel", bots=["hard"], timeLimit=30)
    for _ in range(18):
        wait(2)
        move_due_bots()
    game = table.game
    assert (game["status"], game["players"][0]["bot"]) == ("completed", "hard")
    assert game["you"]["obstacles"]
    table.verify()


def test_ranked_duels_have_their_own_queue_and_rating(member, friend, wait, clock):
    me, them = Api(member), Api(friend)
    me.post("/neo-crush/queue?mode=duel")
    assert them.post("/neo-crush/queue")["gameId"] is None
    game_id = them.post("/neo-crush/queue?mode=duel")["gameId"]
    wait(5)
    mine, theirs = Table(me, game_id, clock), Table(them, game_id, clock)
    strike(theirs)
    assert len(mine.game["boards"]) == len(Api().get(mine.path)["boards"]) == 2
    knock_out(mine, wait)

    stats = me.get(f"/neo-crush/stats/{member.pk}")
    assert (stats["rating"], stats["duelRating"] > 1000) == (1000, True)
    assert me.get("/neo-crush/leaderboard?by=duel")["you"]["score"] == stats["duelRating"]
    assert not SeasonEntry.objects.exists()
    void(game_id)
    assert me.get(f"/neo-crush/stats/{member.pk}")["duelRating"] == 1000


@pytest.mark.parametrize("form", ["arena", "knockout"])
def test_a_tournament_of_duels_goes_by_ice(staff, clock, wait, form):
    options = {} if form == "arena" else {"format": form, "minutes": None}
    evening = Evening(staff, clock, wait, 2, mode="duel", **options).start()
    wait(20)
    winner, loser = evening.table("p2"), evening.table("p1")
    strike(loser)
    attack(winner, wait)
    attack(winner, wait)
    if form == "arena":
        assertContains(Client().get(evening.arena.screen_url), f'data-game="{winner.id}" data-live')
    wait(45)
    winner.verify()
    points = evening.points()
    assert points["p2"] > points["p1"] == 0


def test_the_lesson_sends_cancels_breaks_and_knocks_out():
    events = lesson()["events"]
    strikes = [e["play"]["strike"] for e in events if e["play"] and e["play"]["seatId"] == 1]
    assert len(strikes) == len(lesson()["tips"]) == 4
    assert strikes[0]["sent"] > 0 < strikes[1]["cancelled"]
    assert any(strikes[2]["shattered"])
    assert len(events[-1]["duel"]["sides"][1]["obstacles"]) >= rules.KNOCKOUT_ICE
