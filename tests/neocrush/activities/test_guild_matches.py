import pytest
from pytest_django.asserts import assertContains, assertNotContains

from neocrush.activities.models import GuildMatch
from neocrush.activities.services import guild_matches
from tests.factories import Api, make_user
from tests.migrating import run_step
from tests.neocrush.conftest import Table

pytestmark = pytest.mark.both_databases


@pytest.fixture
def players(house, owner, member, friend):
    blues = [house.add(user).user for user in (friend, make_user("blue"))]
    house.guild("Reds", owner, member)
    house.guild("Blues", *blues)
    return [owner, member, *blues]


@pytest.fixture
def let_blues_win(players, wait, clock):
    def let_blues_win(game_id):
        tables = [Table(Api(user), game_id, clock) for user in players]
        for table in tables:
            table.do("join")
        wait(3)
        tables[-1].play(1)
        wait(125)
        return tables[0]

    return let_blues_win


@pytest.fixture
def match(house, owner, let_blues_win):
    rival = house.club.guilds.get(name="Blues")
    opened = house.write(owner, "new_guild_match", rival=rival.pk, size=2)
    return let_blues_win(opened.url.rpartition("/")[2])


def records(house):
    return [(r.guild.name, r.won, r.played) for r in guild_matches.standings(house.club)]


def test_a_win_outlives_its_guild_and_is_found_again_for_an_earlier_match(match, house, owner):
    house.do(owner, "disband_guild", house.club.guilds.get(name="Blues").pk)
    assertContains(house.get(owner, "guilds"), "Blues won, ")
    GuildMatch.objects.update(winning_team=None)
    run_step("neocrush.activities.migrations.0003_winners_from_seats")
    assertContains(page := house.get(owner, "guilds"), "Blues won, ")
    assertNotContains(page, "A tie")
    assert records(house) == [("Reds", 0, 1)]


def test_a_rematch_counts(match, house, let_blues_win):
    let_blues_win(match.do("rematch")["id"])
    assert records(house) == [("Blues", 2, 2), ("Reds", 0, 2)]


def test_a_rematch_is_a_friendly_once_a_player_has_left_their_guild(
    match, house, friend, let_blues_win
):
    house.do(friend, "leave_guild")
    assert let_blues_win(match.do("rematch")["id"]).game["status"] == "completed"
    assert records(house) == [("Blues", 1, 1), ("Reds", 0, 1)]
