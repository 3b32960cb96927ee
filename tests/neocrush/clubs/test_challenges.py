import pytest
from pytest_django.asserts import assertContains

from neocrush.matches.models import Seat
from neocrush.play.settle import pass_held_result, void
from neocrush.rewards.models import Trophy
from tests.neocrush.test_results import figures

pytestmark = pytest.mark.both_databases

TODAY = {"title": "Autumn", "ends_at": "2026-11-18T13:00"}


def finish(new_game, wait, user, moves=1):
    table = new_game(user, timeLimit=30)
    table.play(moves)
    wait(31)
    return table


def trophies():
    return sorted(Trophy.objects.values_list("user__username", "title"))


def test_a_hunt_counts_members_play_in_its_time_and_rewards_once(
    house, owner, member, stranger, new_game, wait
):
    finish(new_game, wait, member)
    house.write(owner, "hunt", **TODAY, games=2, points=30)
    for user in (member, owner, stranger, stranger):
        finish(new_game, wait, user)
    assertContains(house.get(member, "challenges"), "<b>1 of 2</b>")
    assert trophies() == []
    for _ in range(2):
        finish(new_game, wait, member)
    wait(3600)
    finish(new_game, wait, owner)
    assert trophies() == [("member", "Finished Autumn")]


def test_a_hunt_needs_a_target_and_an_end_to_come(house, owner):
    assertContains(house.write(owner, "hunt", **TODAY), "at least one target", status_code=422)
    past = house.write(owner, "hunt", title="Autumn", ends_at="2026-11-18T11:00", games=1)
    assertContains(past, "must end after", status_code=422)


def test_a_goal_is_filled_together_and_rewards_those_who_helped(
    house, owner, member, friend, new_game, wait
):
    house.add(friend)
    house.write(owner, "goal", **TODAY, measure="games", target=3)
    void(finish(new_game, wait, friend).id)
    for user in (member, owner):
        finish(new_game, wait, user)
    assertContains(house.get(member), "<b>2 of 3</b> games played to the end, 1 of them yours")
    for _ in range(2):
        finish(new_game, wait, member)
    assert trophies() == [("member", "Helped reach Autumn"), ("owner", "Helped reach Autumn")]
    assert house.feed().count("The club reached its goal: Autumn.") == 1


def test_a_held_result_counts_only_once_it_is_passed(house, owner, member, new_game, wait, clock):
    house.write(owner, "goal", **TODAY, measure="games", target=1)
    table = new_game(member, timeLimit=10)
    for _ in range(8):
        clock.shift(0.3)
        table.swap()
    table.do("score", figures(table))
    Seat.objects.update(ending="time")
    assert (trophies(), member.unlocks.count()) == ([], 0)
    pass_held_result(Seat.objects.get())
    assert trophies() == [("member", "Helped reach Autumn")]
