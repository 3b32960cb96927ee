from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from neocrush.engine import bots
from neocrush.matches import computer
from neocrush.matches.deadlines import advance_due_games
from neocrush.matches.models import Match, Seat
from tests.neocrush.matches.test_duels import pile_on

pytestmark = pytest.mark.both_databases


@pytest.fixture
def duel_under_attack(new_battle):
    def duel_under_attack():
        table, _ = new_battle(mode="duel")
        pile_on(table, 3, in_ms=20_000)
        Match.objects.filter(pk=table.id).update(due_at=timezone.now() + timedelta(seconds=20))
        return table

    return duel_under_attack


def test_the_clock_says_when_it_is_next_needed(solo, clock):
    due_at = Match.objects.get().due_at
    assert advance_due_games() is None
    clock.move_to(due_at - timedelta(milliseconds=300))
    assert (advance_due_games(), solo.game["status"]) == (due_at, "active")
    clock.move_to(due_at)
    assert (advance_due_games(), Match.objects.get().status) == (due_at, "completed")


def test_the_bots_job_sees_each_move_coming(new_game, member, wait, clock):
    quickest = min(strength.thinks_ms // 2 for strength in bots.STRENGTHS.values())
    assert timedelta(milliseconds=quickest) > computer.LOOKS_AHEAD
    new_game(member, "multiplayer", maxPlayers=2, bots=["hard"])
    wait(3)
    bot = Seat.objects.filter(bot="hard")
    assert computer.move_due_bots() is None
    clock.move_to((due_at := bot.get().bot_moves_at) - computer.LOOKS_AHEAD)
    assert (computer.move_due_bots(), bot.get().seq) == (due_at, 0)
    clock.move_to(due_at)
    assert (computer.move_due_bots(), bot.get().seq) == (None, 1)


def test_attacks_land_in_as_few_queries_in_three_duels_as_in_one(duel_under_attack, clock):
    def queries_for(count):
        tables = [duel_under_attack() for _ in range(count)]
        clock.shift(20)
        with CaptureQueriesContext(connection) as captured:
            advance_due_games()
        assert [len(table.game["you"]["obstacles"]) for table in tables] == [3] * count
        return len(captured)

    assert queries_for(3) == queries_for(1)


def test_a_duel_whose_attack_cannot_land_holds_up_no_other(duel_under_attack, clock):
    broken, sound = duel_under_attack(), duel_under_attack()
    Match.objects.filter(pk=broken.id).update(stored_duel={"sides": "none"})
    clock.shift(20)
    with pytest.RaisesGroup(ValueError):
        advance_due_games()
    assert len(sound.game["you"]["obstacles"]) == 3
