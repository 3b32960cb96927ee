import re
from datetime import date, timedelta
from itertools import count

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from neocrush.matches.models import Match
from neocrush.solo.models import DailyEntry
from neocrush.solo.services import daily

DAY = 24 * 60 * 60


@pytest.fixture(autouse=True)
def _different_seeds(monkeypatch):
    numbers = count()
    monkeypatch.setattr("neocrush.matches.services.new_seed", lambda: f"{next(numbers):064}")


@pytest.fixture
def try_daily(new_game, wait):
    def try_daily(user, moves=1):
        table = new_game(user, mode="daily")
        table.play(moves)
        wait(160)
        return table

    return try_daily


def board(api):
    return [(entry["rank"], entry["name"]) for entry in api.get("/neo-crush/daily")["entries"]]


def test_the_objective_rotates():
    days = [daily.terms_for(date(2026, 1, 1) + timedelta(days)) for days in range(28)]
    assert {terms.goal.kind for terms in days[:4]} == {"collect", "forge", "chain", "score"}
    assert len({terms.goal.of for terms in days if terms.goal.kind == "collect"}) == 7
    assert {terms.move_limit for terms in days if terms.goal.kind == "score"} == {20}


def test_everyone_has_one_board_a_day(new_game, member, friend, wait):
    mine, theirs = (new_game(user, mode="daily").game for user in (member, friend))
    assert mine["you"]["board"] == theirs["you"]["board"]
    wait(DAY / 2)
    assert new_game(member, mode="daily").game["you"]["board"] != mine["you"]["board"]


def test_a_guest_cannot_rehearse_the_real_board(new_game, member, client):
    real = new_game(member, mode="daily").game["seedHash"]
    client.post("/neo-crush/games", {"mode": "daily"})
    assert Match.objects.get(seats__as_guest=True).seed_hash != real


@pytest.mark.both_databases
def test_only_the_first_try_counts_anywhere(try_daily, member, friend, api):
    first = try_daily(member).game["you"]["score"]
    try_daily(friend, moves=15)
    try_daily(member, moves=19)
    assert board(api) == [(1, "friend"), (2, "member")]
    assert api.get("/neo-crush/leaderboard")["entries"][1]["score"] == first


@pytest.mark.both_databases
def test_equal_results_share_a_rank_and_resigning_spends_the_try(
    try_daily, new_game, member, friend, stranger, api
):
    new_game(stranger, mode="daily").do("leave")
    for user in (member, friend, stranger):
        try_daily(user)
    assert board(api) == [(1, "member"), (1, "friend")]


def test_a_running_try_is_given_again_and_cannot_be_paused_or_watched(new_game, view, member):
    table = new_game(member, mode="daily")
    assert new_game(member, mode="daily").id == table.id
    table.do("pause", status=409)
    view(table).api.get(table.path, 404)


def test_leaving_in_the_countdown_does_not_spend_the_try(member_client, api, try_daily, member):
    url = member_client.post("/neo-crush/games", {"mode": "daily"}).url
    assert api.post(f"{url}/leave")["you"] is None
    try_daily(member)
    assert board(api) == [(1, "member")]


def test_the_seed_is_hidden_on_every_route_until_the_last_game_of_the_day_is_over(
    try_daily, member, member_client, wait, api
):
    table, seed = try_daily(member, moves=3), Match.objects.get().seed
    wait(DAY / 2 - 163 + 150)
    for route in ("replay", "frames", "review", "review/1?swap=0001"):
        api.get(f"{table.path}/{route}", 409)
    for page in ("", "/result", "/replay"):
        assertNotContains(member_client.get(table.path + page), seed)
    assert (
        table.game["seed"]
        is api.get(f"/neo-crush/games/history/{member.pk}")["games"][0]["seed"]
        is None
    )
    wait(30)
    assert api.get(f"{table.path}/replay")["seed"] == seed


def test_a_streak_lasts_until_a_whole_day_is_missed(try_daily, member, wait, api):
    for _ in range(3):
        try_daily(member)
        wait(DAY)
    assert api.get("/neo-crush/daily")["streak"] == 3
    wait(DAY)
    assert api.get("/neo-crush/daily")["streak"] == 0


def test_a_shared_result_shows_figures_and_no_way_to_the_game(try_daily, member, client):
    table = try_daily(member)
    response = client.get(DailyEntry.objects.get().get_absolute_url())
    assertContains(response, "Neo Crush daily, 2026-11-18: goal missed")
    assertNotContains(response, table.id)


@pytest.mark.both_databases
def test_a_day_of_scoring_shows_and_ranks_by_one_score_with_its_bonus(
    try_daily, wait, member, friend, member_client, api
):
    while daily.terms_for(daily.today()).goal.kind != "score":
        wait(DAY)
    table = try_daily(member, moves=10)
    try_daily(friend)
    own = member.seats.get()
    assert own.perfect_bonus
    friend.seats.update(tally=own.tally + 1, running_score=own.tally + 1)
    assert board(api) == [(1, "member"), (2, "friend")]
    for url in (
        f"{table.path}/result",
        "/neo-crush/daily",
        member.dailies.get().get_absolute_url(),
    ):
        page = member_client.get(url)
        assertContains(page, f"{own.score:,} points")
        assertContains(page, "1st")
        assert not re.search(rf"(>|, |reached ){own.running_score:,}[<. ]", page.text)
