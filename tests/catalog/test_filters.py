import json
import re
from datetime import date
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from pytest_django.asserts import assertContains, assertNotContains

from tests.factories import Api, add_reviews, make_game

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]


@pytest.fixture
def games():
    make_game("Ash", ["RPG", "Action"], ["PC"], ["Kiln"], ["Dark"], imported_score=9)
    make_game("Birch", ["RPG"], ["PC", "Wii"], ["Kiln"], imported_score=7)
    make_game("Cedar", ["Action"], ["Wii"], ["Fern"], ["Dark"], released_on=date(2026, 11, 17))
    make_game("Draft", ["RPG"], ["PC"], ["Secret"], status="draft")


def counts(client, query):
    page = client.get(f"/?filters=open&{query}").text
    boxes = re.findall(r'name="(\w+)" value="([^"]+)"[^>]*><span>.*?<small>(\d+)', page)
    lists = re.findall(r'<select id="(\w+)"(.*?)</select>', page, re.DOTALL)
    options = [
        (name, *o) for name, each in lists for o in re.findall(r'value="(\w+)".*?\((\d+)\)', each)
    ]
    return {f"{name}={value}": int(count) for name, value, count in boxes + options}


@pytest.mark.parametrize(
    "query",
    [
        "",
        "platform=wii",
        "exclude=rpg",
        "genre=rpg&match=all",
        "section=top",
        "q=kiln",
        "tag=dark&rating_min=8",
    ],
)
def test_each_count_is_what_choosing_it_gives(client, games, query):
    shown = counts(client, query)
    assert len(shown) > 25
    for choice, count in shown.items():
        name, value = choice.split("=")
        adds_up = name == "genre" and "match=all" in query
        kept = [p for p in query.split("&") if adds_up or not p.startswith(f"{name}=")]
        kept = [p for p in kept if p != f"exclude={value}"]
        assert Api().get(f"/games?{'&'.join([*kept, choice])}")["total"] == count, choice


def test_the_panel_finds_a_studio_and_keeps_a_chosen_one(client, games):
    def studios(query):
        return {name: count for name, count in counts(client, query).items() if "developer" in name}

    assert studios("") == {"developer=kiln": 2, "developer=fern": 1}
    assert studios("find_developer=FER") == {"developer=fern": 1}
    assert studios("developer=fern&platform=pc") == {"developer=kiln": 2, "developer=fern": 0}


def test_with_htmx_the_list_comes_first_and_the_counts_after_it(client, games):
    address = "/?filters=open&tag=dark&find_developer=fer"
    with CaptureQueriesContext(connection) as queries:
        page = client.get(address, headers={"HX-Request": "true"}).text
    assert not any(
        "tag_keys" in q["sql"].partition("GROUP BY")[0] and "GROUP BY" in q["sql"] for q in queries
    )
    assert 'value="dark" checked><span>Dark</span><small></small>' in page
    panel = client.get(unescape(re.search(r'loads-counts" hx-get="(.*?)"', page)[1])).text
    assert "<span>Fern</span><small>1</small>" in panel
    assert "Kiln" not in panel
    assert panel.strip() in client.get(address).text


def test_each_chip_removes_only_its_own_filter(client, games):
    page = client.get("/?genre=rpg&exclude=action&platform=pc&tag=dark&sort=name&page=2").text
    chips = re.findall(
        r'removable" href="(.*?)" aria-label="Remove the filter (.*?)"', unescape(page)
    )
    assert {label: url for url, label in chips} == {
        "RPG": "/?exclude=action&platform=pc&tag=dark&sort=name",
        "Not Action": "/?genre=rpg&platform=pc&tag=dark&sort=name",
        "PC": "/?genre=rpg&exclude=action&tag=dark&sort=name",
        "Dark": "/?genre=rpg&exclude=action&platform=pc&sort=name",
    }


def test_a_list_has_one_canonical_address_and_a_title_of_its_own(client, games, settings):
    page = client.get("/?PLATFORM=Wii&genre=RPG&genre=action&utm=1&sort=title&filters=open")
    address = f"{settings.SITE_URL}/?genre=action&amp;genre=rpg&amp;platform=wii&amp;sort=name"
    assertContains(page, f'rel="canonical" id="canonical" href="{address}"')
    assertContains(page, "<title>Discover: RPG, Action, Wii, by name · Crosshoc</title>")
    assertNotContains(page, "noindex")
    assertContains(client.get("/?q=ash"), "noindex")


def structured_data(response):
    return json.loads(re.search(r'ld\+json">(.*?)</script>', response.text)[1])


def test_a_game_is_described_for_previews_and_search_engines(client, settings):
    title = "Tide </script>"
    game = make_game(
        title,
        ["RPG"],
        ["PC"],
        ["Kiln"],
        id=1,
        released_on=date(2026, 3, 1),
        release_precision="month",
    )
    add_reviews(game, 9, 8)
    page = client.get(game.get_absolute_url())
    data = structured_data(page)
    assert (data["@type"], data["name"], data["datePublished"]) == ("VideoGame", title, "2026-03")
    assert (data["aggregateRating"]["ratingValue"], data["offers"]["price"]) == ("8.5", 24)
    assertContains(page, f'og:image" content="{settings.SITE_URL}/static/img/scenes/')
    assert structured_data(client.get("/"))["itemListElement"][0]["url"] == data["url"]


def test_the_sitemap_lists_what_a_visitor_can_open(client, settings):
    listed = make_game("Listed", ["RPG"])
    make_game("Draft", status="draft")
    make_game("Adult", is_adult=True)

    def addresses(url):
        return re.findall(f"<loc>{settings.SITE_URL}(.*?)</loc>", client.get(url).text)

    assertContains(client.get("/robots.txt"), f"Sitemap: {settings.SITE_URL}/sitemap.xml")
    pages = [page for part in addresses("/sitemap.xml") for page in addresses(part)]
    assert [page for page in pages if page.startswith("/games")] == [listed.get_absolute_url()]
    assert {client.get(page).status_code for page in pages} == {200}


def test_the_calendar_puts_games_on_their_days(client):
    for number in range(5):
        make_game(f"Rush {number}", released_on=date(2026, 11, 17), imported_popularity=10**number)
    make_game("Sometime", released_on=date(2026, 11, 1), release_precision="month")
    page = client.get("/?range=calendar").text
    cells = re.findall(r"<td.*?</td>", page, re.DOTALL)
    assert len(cells) == 42
    # November 2026 begins on a Sunday, so the 17th is the fourth Tuesday cell.
    assert re.findall(r'title="(.*?)"', cells[22]) == ["Rush 4", "Rush 3", "Rush 2"]
    assert 'month=2026-11&amp;day=17">2 more' in cells[22]
    assert 'aria-current="date"' in cells[23]
    assert "Sometime" in page
    assert "Sometime" not in "".join(cells)
    totals = [Api().get(f"/games?range=calendar&day={day}")["total"] for day in (17, 1, 31)]
    assert totals == [5, 0, 0]


def test_an_empty_month_leads_to_the_nearest_release(client):
    make_game(released_on=date(2018, 10, 26))
    assertContains(client.get("/?range=calendar"), 'month=2018-10">Go to October 2018')
