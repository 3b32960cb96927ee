from datetime import timedelta

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from neocrush.play.settle import void
from tests.neocrush.clubs.conftest import client_of


@pytest.mark.both_databases
def test_a_clubs_daily_table_has_its_members_and_their_streaks(
    house, new_game, wait, member, owner, friend, stranger
):
    assertContains(house.get(member, "daily"), "Nobody in the club has finished")
    house.add(friend)
    for players in ([member], [member, friend, stranger], [stranger, member, owner]):
        wait(timedelta(days=1))
        for player in players:
            new_game(player, mode="daily").play(1 if player == member else 3)
        wait(155)
    page = house.get(friend, "daily")
    places = [(each.rank, each.entry.user, streak) for each, streak in page.context["places"]]
    assert places == [(1, owner, 1), (2, member, 3)]
    assert page.context["awaited"] == [(friend, 1)]
    assertContains(page, "3 days in a row")
    assertNotContains(page, "Your result")
    assertContains(house.get(member, "daily"), "Your result")


def test_a_players_page_shows_your_record_against_them(new_battle, wait, member, friend, stranger):
    def record(viewer, shown):
        return client_of(viewer).get(f"/neo-crush/players/{shown.pk}")

    assertContains(record(member, friend), "You have not played each other yet.")
    for own_moves, their_moves in [(3, 1), (3, 1), (1, 3), (0, 0), (3, 1)]:
        mine, theirs = new_battle(timeLimit=30)
        mine.play(own_moves)
        theirs.play(their_moves)
        wait(35)
    void(mine.id)
    new_battle(mode="duel")[0].do("leave")
    assertContains(record(member, friend), "Won 2, tied 1, lost 1")
    assertContains(record(member, friend), "Won 0, lost 1")
    assertContains(record(friend, member), "Won 1, tied 1, lost 2")
    assertContains(record(stranger, member), "You have not played each other yet.")
    assertNotContains(record(member, member), "You against")
