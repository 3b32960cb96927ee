import re
from io import BytesIO
from urllib.parse import urlsplit
from uuid import UUID, uuid4

import pytest
from PIL import Image
from pytest_django.asserts import assertContains, assertNotContains

from neocrush.achievements.catalogue import achievements
from neocrush.achievements.measures import figures_of
from neocrush.solo.services.progress import courses_of

ACHIEVEMENTS = "/neo-crush/achievements"


def progress(api):
    return {
        each["name"]: each["progress"]
        for each in api.get(ACHIEVEMENTS)["achievements"]
        if each["progress"]
    }


def test_each_has_its_own_badge_a_measure_and_a_reachable_target(settings, member):
    listed = achievements().values()
    badges = {(settings.ASSETS_DIR / "static" / each.badge).read_bytes() for each in listed}
    assert (
        len(badges)
        == len({each.id for each in listed})
        == len({each.name for each in listed})
        >= 30
    )
    assert {each.measure for each in listed} <= figures_of(member).keys()
    for mode, measure in [("lesson", "lessons"), ("puzzle", "puzzles"), ("boss", "bosses")]:
        most = max(each.target for each in listed if each.measure == measure)
        assert most == len(courses_of(None)[mode].stages)


def test_play_unlocks_once_and_shows_progress(new_game, wait, member, api):
    assert progress(api) == {}
    for _ in range(2):
        score = new_game(member).play(2)["score"]
        wait(125)
        assert [each.text for each in member.notifications.all()] == [
            "Achievement unlocked: First Spark"
        ]
    assert (
        progress(api).items() >= {"First Spark": 100, "Regular": 8, "Bright": score // 10}.items()
    )


def test_a_resigned_game_earns_nothing(new_game, member, api):
    table = new_game(member)
    table.play(3)
    table.do("leave")
    assert progress(api) == {}


@pytest.mark.both_databases
def test_wins_lessons_and_bots_each_have_theirs(new_battle, new_game, wait, member, friend):
    mine, theirs = new_battle()
    mine.play(2)
    theirs.play(1)
    against_bot = new_game(friend, "multiplayer", maxPlayers=2, bots=["hard"])
    wait(3)
    against_bot.play(1)
    new_game(member, mode="lesson").solve()
    wait(125)
    assert {unlock.key for unlock in member.unlocks.all()} == {
        "first-game",
        "first-win",
        "lesson-1",
    }
    assert {unlock.key for unlock in friend.unlocks.all()} == {"first-game", "hard-bot"}


def test_a_claimed_figure_is_never_stored(api, member):
    first = api.get(ACHIEVEMENTS)["achievements"][0]
    assert UUID(first["id"]).version == 5
    assert (
        api.post(f"{ACHIEVEMENTS}/progress", {"achievementId": first["id"], "progress": 100})
        == first
    )
    assert (first["unlocked"], member.unlocks.count()) == (False, 0)
    api.post(f"{ACHIEVEMENTS}/progress", {"achievementId": str(uuid4()), "progress": 1}, 404)


@pytest.mark.parametrize("name", ["member", "W" * 30, "名前"])
def test_an_unlock_and_a_score_have_a_link_with_a_picture(
    new_game, wait, member, member_client, client, name
):
    member.username = name
    member.save()
    table = new_game(member, private=True)
    table.play(2)
    wait(125)
    result = member_client.get(f"/neo-crush/games/{table.id}/result").text
    score_link = urlsplit(re.search(r'data-link="([^"]+)"', result)[1]).path
    for link in (member.unlocks.get().get_absolute_url(), score_link):
        page = client.get(link)
        assertContains(page, f"{name} in Neo Crush")
        assertNotContains(page, table.id)
        picture = client.get(urlsplit(re.search(r'og:image" content="([^"]+)"', page.text)[1]).path)
        assert Image.open(BytesIO(picture.content)).size == (1200, 630)
    assert client.get(score_link[:-1]).status_code == 404
