from datetime import datetime, timedelta
from uuid import UUID, uuid4

import pytest
from django.db import connection
from django.utils import timezone

from crosshoc_site.foundation.web.refusals import NotFound
from neocrush.engine.board import swap_cells
from neocrush.matches import game_cache
from neocrush.matches.models import Match, Move
from neocrush.matches.swaps import SwapRequest, record_swaps
from neocrush.play import writer
from tests import boards

pytestmark = pytest.mark.both_databases


def request_for(table, user, seq=1):
    swap = boards.legal_swap(table.game["you"]["board"])
    cells = swap_cells(swap["from"], swap["to"])
    return SwapRequest(UUID(table.id), user.pk, seq, *cells, timezone.now())


def test_a_legal_swap_is_answered_with_its_steps_and_stored(solo, member):
    move = solo.swap()
    assert move.items() >= {"type": "move", "userId": member.pk, "seq": 1, "legal": True}.items()
    assert move["score"] == sum(step["points"] for step in move["steps"]) + move["bonus"] > 0
    assert (
        solo.game["you"].items()
        >= {"seq": 1, "score": move["score"], "board": move["board"]}.items()
    )


def test_a_miss_is_recorded_and_leaves_the_board(solo):
    board = solo.game["you"]["board"]
    move = solo.swap(boards.miss)
    assert (move["legal"], move["steps"], move["board"], move["seq"]) == (False, [], board, 1)


@pytest.mark.parametrize(
    ("changes", "status", "code"),
    [
        ({"to": [2, 2]}, 422, "bad_swap"),
        ({"from": [0, 8], "to": [0, 7]}, 422, "bad_swap"),
        ({"from": [10**30, 0]}, 422, "bad_swap"),
        ({"from": [0]}, 422, "bad_input"),
        ({"seq": "1"}, 422, "bad_input"),
        ({"seq": 2}, 409, "bad_seq"),
        ({"seq": 0}, 409, "bad_seq"),
        ({"seq": 10**30}, 409, "bad_seq"),
    ],
)
def test_a_wrong_swap_is_refused_and_is_no_miss(solo, changes, status, code):
    swap = {"seq": 1, "from": [0, 0], "to": [0, 1]} | changes
    assert solo.do("moves", swap, status)["code"] == code
    assert solo.game["you"]["seq"] == 0


def test_a_swap_sent_again_is_applied_once_and_answered_again(solo, wait):
    swap = {"seq": 1, **boards.legal_swap(solo.game["you"]["board"])}
    first = solo.do("moves", swap)
    solo.play(2)
    assert solo.do("moves", swap) == first
    wait(200)
    assert solo.do("moves", swap) == first
    assert Move.objects.count() == 3


def test_another_swap_under_a_used_seq_is_refused(solo):
    other = {"seq": 1, **boards.miss(solo.game["you"]["board"])}
    solo.swap()
    assert solo.do("moves", other, 409)["code"] == "bad_seq"


def test_the_ninth_swap_of_a_burst_is_too_fast(solo, clock):
    for _ in range(8):
        solo.swap(boards.miss)
    assert solo.swap(status=429)["code"] == "too_fast"
    clock.shift(0.25)
    assert solo.swap()["seq"] == 9


def test_the_pace_limit_can_be_lifted(solo, settings):
    settings.RATE_LIMITS = False
    assert [solo.swap(boards.miss)["seq"] for _ in range(12)][-1] == 12


def test_a_swap_counts_only_if_it_arrives_before_the_end(solo, clock):
    clock.shift(119.999)
    solo.swap()
    clock.shift(0.001)
    assert solo.swap(status=409)["code"] == "not_playing"


def test_a_swap_that_arrived_in_time_counts_although_it_is_stored_late(solo, member, clock, wait):
    clock.shift(119.9)
    request = request_for(solo, member)
    wait(0.3)
    assert record_swaps([request])[0]["legal"]


def test_only_players_swap_and_only_once_the_game_has_begun(new_game, view, member, stranger):
    room, swap = new_game(member, "multiplayer"), {"seq": 1, "from": [0, 0], "to": [0, 1]}
    assert room.do("moves", swap, 409)["code"] == "not_playing"
    assert view(room, stranger).do("moves", swap, 403)["code"] == "not_playing"
    view(room).do("moves", swap, 401)


def test_a_time_gem_moves_only_its_players_end(new_battle, clock, wait, monkeypatch):
    # The second move on this seed clears one.
    monkeypatch.setattr("neocrush.matches.services.new_seed", lambda: "cb" * 32)
    mine, theirs = new_battle()
    ends_at = datetime.fromisoformat(theirs.game["you"]["endsAt"])
    assert datetime.fromisoformat(mine.play(1)["endsAt"]) == ends_at
    move = mine.play(1)
    assert any(fired["gem"].endswith("t") for step in move["steps"] for fired in step["fired"])
    assert datetime.fromisoformat(move["endsAt"]) == ends_at + timedelta(seconds=5)
    clock.move_to(ends_at)
    wait(4)
    assert mine.game["status"] == "active"
    theirs.swap(status=409)
    wait(2)
    assert mine.game["status"] == "completed"


def test_a_batch_answers_each_swap_in_a_fixed_number_of_queries(
    new_battle, solo, member, friend, django_assert_num_queries
):
    mine, theirs = new_battle()
    lost = SwapRequest(uuid4(), member.pk, 1, 0, 1, timezone.now())
    requests = [
        request_for(mine, member),
        lost,
        request_for(theirs, friend),
        request_for(solo, member),
    ]
    # The lock, two reads of games that are not in memory yet, and the writes, in a savepoint.
    with django_assert_num_queries(5 + (1 if connection.vendor == "postgresql" else 3)):
        answers = record_swaps(requests)
    assert [answer["seq"] for answer in answers if not isinstance(answer, NotFound)] == [1, 1, 1]


def test_a_swap_that_cannot_be_stored_costs_the_rest_of_its_batch_nothing(
    new_game, solo, member, monkeypatch
):
    # The test's own transaction lives on this connection.
    monkeypatch.setattr(writer, "close_old_connections", lambda: None)
    broken = new_game(member)
    requests = [request_for(broken, member), request_for(solo, member)]
    Match.objects.filter(pk=broken.id).update(rules_version=99)
    refused, answered = writer.commit(requests)
    assert (refused.code, answered["seq"], Move.objects.count()) == ("unavailable", 1, 1)


def test_a_process_that_missed_some_moves_catches_up(solo, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        solo.play(2)
    assert list(game_cache._kept.values())[-1][0].seated[0].known_player.seq == 2
    behind = dict(game_cache._kept)
    game_cache._kept.clear()
    solo.play(2)
    game_cache._kept.update(behind)
    move = solo.play(1)
    assert (move["seq"], move["legal"], move["board"]) == (5, True, solo.game["you"]["board"])
    solo.verify()


def test_hints_name_a_legal_swap(new_game, member, solo):
    hinted = new_game(member, hints=True)
    source, target = hinted.game["you"]["hint"]
    assert hinted.do("moves", {"seq": 1, "from": source, "to": target})["legal"]
    assert solo.game["you"]["hint"] is None
