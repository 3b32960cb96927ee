import pytest
from pytest_django.asserts import assertContains

from neocrush.engine.runs import legal_swaps
from neocrush.matches import replays
from neocrush.matches.models import Match, Seat
from tests import boards


@pytest.fixture
def finished(solo, wait):
    solo.answers = [solo.swap(boards.miss), *(solo.play(1) for _ in range(8))]
    wait(130)
    return solo


def test_frames_are_what_the_player_was_told_in_pages(finished, visitor_api, monkeypatch):
    monkeypatch.setattr(replays, "FRAMES_A_PAGE", 5)
    pages = [visitor_api.get(f"{finished.path}/frames?after={after}") for after in (0, 5)]
    assert (pages[0]["total"], pages[0]["board"]) == (9, finished.answers[0]["board"])
    for frame, answer in zip(
        pages[0]["frames"] + pages[1]["frames"], finished.answers, strict=True
    ):
        assert [frame[key] for key in ("steps", "score")] == [answer["steps"], answer["score"]]


def test_the_coach_names_three_moves_and_judges_another_try(finished, api):
    moments = api.get(f"{finished.path}/review")["moments"]
    losses = [moment["best"]["points"] - moment["played"]["points"] for moment in moments]
    assert len(losses) == 3
    assert losses == sorted(losses, reverse=True)
    assert losses[0] > 0
    best, before = moments[0]["best"], finished.game
    swap = "".join(str(index) for cell in best["swap"] for index in cell)
    tried = api.get(f"{finished.path}/review/{moments[0]['seq']}?swap={swap}")
    assert tried["points"] == tried["bestPoints"] == best["points"]
    assert finished.game == before
    api.get(f"{finished.path}/review/10?swap={swap}", 404)
    api.get(f"{finished.path}/review?seatId=0", 404)


def test_nothing_of_a_replay_opens_during_play(solo, member_client):
    solo.play(1)
    for route in ("frames", "review", "review/1?swap=0001"):
        solo.api.get(f"{solo.path}/{route}", 409)
    assert member_client.get(f"{solo.path}/replay").status_code == 404


def test_the_replay_page_checks_the_game_as_the_command_does(finished, client):
    assertContains(client.get(f"{finished.path}/replay"), "The seed has the published hash")
    Seat.objects.update(running_score=1)
    assertContains(client.get(f"{finished.path}/replay"), "running_score is stored as 1")


def test_a_players_page_charts_points_a_minute(new_game, member, wait, client):
    url = f"/neo-crush/players/{member.pk}"
    assertContains(client.get(url), "The chart appears after two")
    scores = []
    for seconds, moves in [(120, 1), (60, 4)]:
        scores.append(new_game(member, timeLimit=seconds).play(moves)["score"])
        wait(130)
    first, second = scores[0] / 2, scores[1]
    summary = f"went from {first:.0f} to {(first + second) / 2:.0f}."
    assertContains(client.get(url), summary)


def test_a_new_best_is_told_only_when_an_earlier_game_is_beaten(
    new_game, member, wait, member_client
):
    told = []
    for moves in (2, 1, 3):
        table = new_game(member)
        table.play(moves)
        wait(130)
        told.append(b"A new personal best" in member_client.get(f"{table.path}/result").content)
    assert told == [False, False, True]


def test_the_coach_shows_where_a_puzzles_solution_was_left(new_game, member, api):
    table = new_game(member, mode="puzzle", challenge="36")
    terms = Match.objects.get().terms
    first = terms.solution[0]
    table.follow([next(swap for swap in legal_swaps(terms.board) if set(swap) != set(first))])
    table.do("leave")
    (moment,) = api.get(f"{table.path}/review")["moments"]
    assert (moment["isBest"], moment["bySolution"]) == (False, True)
    for option, is_best in [("best", True), ("played", False)]:
        swap = "".join(str(index) for cell in moment[option]["swap"] for index in cell)
        assert api.get(f"{table.path}/review/1?swap={swap}")["isBest"] == is_best
