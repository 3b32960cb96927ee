import pytest
from django.test import Client
from pytest_django.asserts import assertContains, assertNotContains

from neocrush.engine.board import format_board
from neocrush.solo.models import Level
from tests.factories import Api
from tests.neocrush.engine.test_goals import BOARD, FOUR, THREE

LEVELS = "/neo-crush/levels"
ROWS = format_board(BOARD)
LEVEL = {
    "title": "<b>Mine</b>",
    "board": ROWS,
    "goal": {"kind": "fire", "target": 1},
    "moveLimit": 1,
}
FORM = {"title": "Mine", "board": "\r\n".join(ROWS), "goal": "fire:", "target": 1, "move_limit": 1}
STUCK = [" ".join("ROYGBPK"[(2 * row + column) % 7] for column in range(8)) for row in range(8)]


@pytest.fixture
def draft(api):
    return api.post(LEVELS, LEVEL, 201)["id"]


@pytest.fixture
def attempt(new_game, draft):
    def attempt(user, swap=FOUR):
        table = new_game(user, mode="level", challenge=draft)
        table.follow([swap])
        return table.game

    return attempt


@pytest.fixture
def published(draft, attempt, member, api):
    attempt(member)
    return api.post(f"{LEVELS}/{draft}/publish")["url"]


@pytest.mark.parametrize(
    ("change", "field", "reason"),
    [
        ({"title": " "}, "title", "one line"),
        ({"board": ROWS[1:]}, "board", "this one has 7"),
        ({"board": ["R G", *ROWS[1:]]}, "board", "Row 1 has 2 gems"),
        ({"board": [*ROWS[:7], "G O G G B K O *b"]}, "board", "Row 8 has '*b'"),
        ({"board": [*ROWS[:7], "G G G O B K O Y"]}, "board", "from row 8, column 1"),
        ({"board": STUCK}, "board", "No swap"),
        ({"board": [*ROWS[:7], "G O G G B K O Yt"]}, "board", "needs a time limit"),
        ({"goal": {"kind": "damage", "target": 1}}, "goal", "no goal called"),
        ({"goal": {"kind": "forge", "target": 1, "of": "red"}}, "goal", "cannot be of 'red'"),
        ({"goal": {"kind": "chain", "target": 10**30}}, "goal", "from 1 to 20"),
        ({"moveLimit": None}, "moveLimit", "a move limit, a time limit or both"),
        ({"moveLimit": 100}, "moveLimit", "from 1 to 99"),
        ({"timeLimit": 5}, "timeLimit", "from 10 to 1,800"),
    ],
)
def test_an_invalid_level_is_refused_with_the_reason(api, change, field, reason):
    assert reason in api.post(LEVELS, LEVEL | change, 422)["fields"][field][0]


def test_the_editor_explains_a_refusal_and_keeps_the_work(member_client):
    response = member_client.post(f"{LEVELS}/new", FORM | {"board": "\n".join(STUCK)})
    assertContains(response, "No swap on this board")
    assertContains(response, STUCK[3])


def test_a_level_is_published_only_once_its_author_has_beaten_it(draft, attempt, member, api):
    attempt(member, THREE)
    assert api.post(f"{LEVELS}/{draft}/publish", status=409)["code"] == "not_beaten"
    assert api.get(LEVELS)["levels"] == []
    attempt(member)
    api.post(f"{LEVELS}/{draft}/publish")
    assert [level["id"] for level in api.get(LEVELS)["levels"]] == [draft]


def test_a_draft_is_its_authors_alone(draft, stranger, client):
    api = Api(stranger)
    api.get(f"{LEVELS}/{draft}", 404)
    api.post(
        "/neo-crush/games", {"gameType": "quick_play", "mode": "level", "challenge": draft}, 404
    )
    api.post(f"{LEVELS}/{draft}/publish", status=404)
    client.force_login(stranger)
    assert client.post(f"{LEVELS}/{draft}/edit", FORM).status_code == 404
    assert client.post(f"{LEVELS}/{draft}/delete").status_code == 404


def test_a_win_at_an_easier_draft_does_not_carry_over(draft, new_game, member, member_client, api):
    table = new_game(member, mode="level", challenge=draft)
    member_client.post(f"{LEVELS}/{draft}/edit", FORM | {"target": 50})
    table.follow([FOUR])
    assert table.game["players"][0]["ending"] == "goal"
    api.post(f"{LEVELS}/{draft}/publish", status=409)
    table.verify()


def test_only_a_withdrawn_level_changes_and_only_a_new_title_keeps_its_win(
    published, member_client
):
    assertContains(member_client.post(f"{published}/edit", FORM), "Withdraw the level")
    member_client.post(f"{published}/withdraw")
    member_client.post(f"{published}/edit", FORM)
    assert Level.objects.get(title="Mine").is_beaten
    member_client.post(f"{published}/edit", FORM | {"move_limit": 2})
    assert not Level.objects.get().is_beaten


def test_others_play_and_like_it_once_each(published, attempt, friend, api, client):
    attempt(friend, THREE)
    assert attempt(friend)["players"][0]["ending"] == "goal"
    for _ in range(2):
        Api(friend).send("PUT", f"{published}/like", 200)
    api.send("PUT", f"{published}/like", 403)
    assertContains(client.get(published), "1 like · 2 plays, 1 won")
    assertContains(client.get(published), "&lt;b&gt;Mine")
    assertNotContains(client.get(published), "<b>Mine")
    assert Api(friend).send("DELETE", f"{published}/like", 200)["likes"] == 0
    assert api.get("/neo-crush/leaderboard")["entries"] == []


def test_staff_hide_a_reported_level_and_its_author_cannot_undo_that(
    published, draft, friend, staff_client, api
):
    Api(friend).post(f"{published}/report", {"reason": "A <rude> title"}, 204)
    queue = "/admin/solo/level/?is_reported__exact=1"
    assertContains(staff_client.get("/admin/"), queue)
    assertContains(staff_client.get(queue), "A &lt;rude&gt; title")
    staff_client.post(queue, {"action": "hide", "_selected_action": draft})
    assert Client().get(published).status_code == 404
    api.post(f"{published}/publish", status=409)


def test_a_deleted_levels_games_still_open(draft, attempt, member, member_client):
    url = attempt(member)["url"]
    member_client.post(f"{LEVELS}/{draft}/delete")
    assertContains(member_client.get(f"{url}/result"), "Goal met!")
    assertContains(member_client.get(f"{url}/replay"), "the moves give this score")
