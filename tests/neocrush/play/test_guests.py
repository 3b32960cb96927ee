import pytest
from django.test import Client
from pytest_django.asserts import assertContains

from crosshoc_site.foundation.accounts.models import User
from neocrush.matches.models import Match
from tests import PASSWORD
from tests.factories import Api
from tests.neocrush.conftest import Table
from tests.neocrush.play.test_results import leaders, stats

pytestmark = pytest.mark.django_db

SETTINGS = {"volume": 10, "effects": "light", "gem_theme": "neon", "hints": "on"}


@pytest.fixture
def browser_api():
    api = Api()
    api.client = Client()
    return api


@pytest.fixture
def begin(browser_api, clock, wait):
    def begin(**form):
        url = browser_api.client.post("/neo-crush/games", form).url
        wait(3)
        return Table(browser_api, url.rpartition("/")[2], clock)

    return begin


def sign_up(api):
    account = {"username": "newcomer", "email": "new@example.org", "password1": PASSWORD}
    api.client.post("/accounts/signup/", account)
    return User.objects.get(username="newcomer")


@pytest.mark.parametrize(
    "form",
    [{"mode": mode} for mode in ("practice", "free", "speed", "daily", "puzzle", "boss")]
    + [{"mode": "battle", "bots": "easy"}],
    ids=str,
)
def test_a_visitor_plays_at_the_first_click(begin, form):
    table = begin(**form)
    assert table.play(1)["legal"]
    assert table.game["players"][0]["name"] == "Guest"


def test_a_guest_is_still_a_visitor_everywhere_else(begin, browser_api, new_game, member):
    begin(mode="free")
    browser_api.get("/auth/me", 401)
    browser_api.get("/deck", 401)
    browser_api.post("/neo-crush/levels", status=401)
    browser_api.post("/neo-crush/games", {"gameType": "multiplayer"}, 401)
    browser_api.post(f"{new_game(member, 'multiplayer').path}/join", status=401)
    assert browser_api.client.get("/dashboard").status_code == 302
    assert (
        Client().get(f"/neo-crush/players/{User.objects.get(is_guest=True).pk}").status_code == 404
    )


def test_a_guests_cookie_needs_the_csrf_token(begin, browser_api):
    table, forged = begin(mode="free"), Api()
    forged.client.cookies = browser_api.client.cookies
    forged.post(f"{table.path}/leave", status=403)


def test_signing_up_keeps_everything_but_enters_no_leaderboard(begin, browser_api, wait):
    begin(mode="puzzle").solve()
    score = begin(mode="daily").play(1)["score"]
    wait(130)
    running = begin(mode="speed")
    score += running.play(1)["score"]
    browser_api.client.post("/neo-crush/settings", SETTINGS)

    member = sign_up(browser_api)
    elsewhere = Table(Api(member), running.id, running.clock)
    assert elsewhere.game["you"]["seq"] == 1
    wait(70)

    assert not User.objects.filter(is_guest=True).exists()
    assert stats(browser_api, member).items() >= {"totalGames": 2, "totalScore": score}.items()
    assert browser_api.get("/neo-crush/challenges")["challenges"][0]["stars"] == 3
    assertContains(browser_api.client.get("/neo-crush"), 'data-gems="neon"')
    today = browser_api.get("/neo-crush/daily")
    assert (leaders(browser_api), today["entries"], today["streak"]) == ([], [], 1)

    begin(mode="daily").play(1)
    wait(130)
    assert [entry["name"] for entry in browser_api.get("/neo-crush/daily")["entries"]] == [
        "newcomer"
    ]


@pytest.mark.both_databases
def test_signing_in_adds_a_guests_games_to_the_members_own(
    begin, browser_api, new_game, member, member_client, wait
):
    member_client.post("/neo-crush/settings", SETTINGS | {"gem_theme": "candy"})
    own = new_game(member).play(1)["score"]
    begin(mode="practice").play(3)
    browser_api.client.post("/neo-crush/settings", SETTINGS)
    wait(130)
    browser_api.client.post("/accounts/login/", {"login": "member", "password": PASSWORD})
    assert stats(browser_api, member)["totalGames"] == 2
    assert leaders(browser_api) == [(1, "member", own)]
    assertContains(browser_api.client.get("/neo-crush"), 'data-gems="candy"')


def test_the_hints_setting_reaches_solo_games_and_never_the_others(begin, browser_api):
    browser_api.client.post("/neo-crush/settings", SETTINGS)
    for form in ({"mode": "speed"}, {"mode": "daily"}, {"mode": "battle", "bots": "hard"}):
        begin(**form)
    assert list(Match.objects.filter(hints=True).values_list("mode", flat=True)) == ["speed"]


def test_a_wrong_setting_is_explained_and_makes_no_guest(client):
    response = client.post("/neo-crush/settings", SETTINGS | {"volume": 101})
    assertContains(response, "less than or equal to 100", status_code=422)
    assert not User.objects.exists()
