from datetime import date
from random import Random
from statistics import correlation

import pytest
from django.contrib.auth.models import Permission
from hypothesis import given
from hypothesis import strategies as st
from pytest_django.asserts import assertContains

from deck.models import CreditEntry
from neocrush.ranked.jobs import close_ended_seasons, reward_seasons
from neocrush.ranked.models import Division, PlayerStats, Season
from neocrush.ranked.skill import Seeker, Skill, after_game, pair_up
from neocrush.rewards.models import Trophy
from tests.factories import make_user

skills = st.builds(Skill, st.floats(0, 80), st.floats(0.5, 25 / 3))


@given(skills, skills)
def test_a_winner_never_loses_points_and_a_loser_never_gains(one, other):
    winner, loser = after_game([one, other], [1, 2])
    assert winner.rating >= one.rating
    assert loser.rating <= other.rating


@pytest.mark.parametrize("seed", range(3))
def test_a_season_of_200_players_ends_in_the_order_of_their_skill(seed):
    """A score is a player's strength plus as much luck as strengths differ. Each has 30 games."""
    dice = Random(seed)
    strengths = [dice.gauss(0, 1) for _ in range(200)]
    known = [Skill()] * 200
    for _ in range(30):
        seekers = [Seeker(n, known[n].rating, dice.uniform(0, 30)) for n in range(200)]
        for one, other in pair_up(seekers):
            pair = [one.user_id, other.user_id]
            winner, loser = sorted(pair, key=lambda n: -strengths[n] - dice.gauss(0, 1))
            known[winner], known[loser] = after_game([known[winner], known[loser]], [1, 2])

    def order(values):
        return [sorted(values).index(value) for value in values]

    assert correlation(order(strengths), order([skill.rating for skill in known])) >= 0.9


def test_a_ranked_game_gives_season_points(win_ranked, api):
    win_ranked()
    entries = api.get("/neo-crush/season")["entries"]
    assert [(e["name"], e["place"], e["points"]) for e in entries] == [
        ("member", 1, 3),
        ("friend", 2, 0),
    ]
    api.get("/neo-crush/season?month=2026-10", 404)


@pytest.mark.both_databases
def test_a_season_closes_once_with_promotion_relegation_and_rewards(db, clock, client):
    season = Season.objects.create(month=date(2026, 11, 1), champion_credit_cents=500)
    for place in range(1, 11):
        user = make_user(f"p{place}")
        PlayerStats.objects.create(user=user, division=Division.SILVER)
        games = 4 if place == 2 else 9
        season.entries.create(user=user, division=Division.SILVER, points=30 - place, games=games)
    close_ended_seasons()
    assert not Season.objects.get().closed_at

    clock.shift(13 * 24 * 60 * 60)
    for _ in range(2):
        close_ended_seasons()
        reward_seasons()
    divisions = PlayerStats.objects.order_by("pk").values_list("division", flat=True)
    assert list(divisions) == [3, 2, 2, 2, 2, 2, 2, 2, 1, 1]
    assert {(t.user.name, t.title) for t in Trophy.objects.all()} == {
        ("p1", "1st in Silver, November 2026"),
        ("p3", "3rd in Silver, November 2026"),
    }
    assert CreditEntry.objects.values_list("user__username", "cents").get() == ("p1", 500)
    assertContains(client.get("/neo-crush/season"), "?month=2026-11")
    assertContains(client.get("/neo-crush/season?month=2026-11&division=2"), "Relegated", count=2)


def test_a_seasons_credit_is_put_up_only_by_staff_who_may_grant_it(client, staff_client):
    keeper = make_user("keeper", is_staff=True)
    keeper.user_permissions.set(Permission.objects.filter(codename__endswith="_season"))
    client.force_login(keeper)
    form = {"month": "2026-11-01", "champion_credit_cents": "5.00"}
    change = "/admin/competition/season/2026-11-01/change/"
    for path in ("/admin/competition/season/add/", change):
        assert client.post(path, form).status_code == 302
        assert Season.objects.get().champion_credit_cents == 0
    staff_client.post(change, form)
    assert Season.objects.get().champion_credit_cents == 500


def test_the_page_says_how_many_games_a_prize_takes(win_ranked, client):
    win_ranked()
    page = client.get("/neo-crush/season").text
    assert "Every trophy and prize takes five ranked games" in page
    assert page.count("5 needed for a prize") == 2
