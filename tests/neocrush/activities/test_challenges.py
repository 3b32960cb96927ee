import pytest
from pytest_django.asserts import assertContains

from neocrush.matches.models import Seat
from neocrush.play.settle import pass_held_result, void
from neocrush.rewards.models import Trophy
from tests.neocrush.clubs.conftest import told
from tests.neocrush.play.test_results import figures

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
    house.write(owner, "new_hunt", **TODAY, games=2, points=30)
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
    assertContains(house.write(owner, "new_hunt", **TODAY), "at least one target", status_code=422)
    past = house.write(owner, "new_hunt", title="Autumn", ends_at="2026-11-18T11:00", games=1)
    assertContains(past, "must end after", status_code=422)


def test_a_goal_is_filled_together_and_rewards_those_who_helped(
    house, owner, member, friend, new_game, wait
):
    house.add(friend)
    house.write(owner, "new_goal", **TODAY, measure="games", target=3)
    void(finish(new_game, wait, friend).id)
    for user in (member, owner):
        finish(new_game, wait, user)
    assertContains(house.get(member), "<b>2 of 3</b> games played to the end, 1 of them yours")
    for _ in range(2):
        finish(new_game, wait, member)
    assert trophies() == [("member", "Helped reach Autumn"), ("owner", "Helped reach Autumn")]
    assert house.feed().count("The club reached its goal: Autumn.") == 1


def test_voiding_takes_back_the_hunt_the_unlocks_and_the_news(house, owner, member, new_game, wait):
    house.write(owner, "new_hunt", **TODAY, games=2)
    first, second = (finish(new_game, wait, member, moves) for moves in (1, 5))
    earned = set(member.unlocks.values_list("key", flat=True))
    assert trophies() == [("member", "Finished Autumn")]
    assert sum("set a club record" in line for line in house.feed()) == 2

    void(second.id)
    assert trophies() == []
    assertContains(house.get(member, "challenges"), "<b>1 of 2</b>")
    assert "first-game" in set(member.unlocks.values_list("key", flat=True)) < earned
    assert not any("finished the hunt" in line for line in house.feed())
    assert sum("set a club record" in line for line in house.feed()) == 1

    void(first.id)
    assert not member.unlocks.exists()
    assert not any("unlocked" in line for line in house.feed() + told(member))


def test_a_goal_that_loses_a_game_takes_a_later_one_or_opens_again(
    house, owner, member, friend, new_game, wait
):
    house.add(friend)
    house.write(owner, "new_goal", **TODAY, measure="games", target=2)
    _, second, third = (finish(new_game, wait, user) for user in (owner, member, friend))
    void(second.id)
    assert [name for name, _ in trophies()] == ["friend", "owner"]

    unlocked = owner.unlocks.count()
    void(third.id)
    assert (trophies(), owner.unlocks.count()) == ([], unlocked - 1)
    assert "The club reached its goal: Autumn." not in house.feed()
    finish(new_game, wait, member)
    assert [name for name, _ in trophies()] == ["member", "owner"]


def test_a_held_result_counts_only_once_it_is_passed(house, owner, member, new_game, wait, clock):
    house.write(owner, "new_goal", **TODAY, measure="games", target=1)
    table = new_game(member, timeLimit=10)
    for _ in range(8):
        clock.shift(0.3)
        table.swap()
    table.do("score", figures(table))
    Seat.objects.update(ending="time")
    assert (trophies(), member.unlocks.count()) == ([], 0)
    pass_held_result(Seat.objects.get())
    assert trophies() == [("member", "Helped reach Autumn")]


def test_every_running_hunt_and_goal_is_shown(house, owner):
    for number in range(8):
        house.write(owner, "new_hunt", **TODAY | {"title": f"Hunt {number}"}, games=1)
        house.write(
            owner, "new_goal", **TODAY | {"title": f"Goal {number}"}, target=1, measure="games"
        )
    page = house.get(owner, "challenges")
    for number in range(8):
        assertContains(page, f"Hunt {number}")
        assertContains(page, f"Goal {number}")
