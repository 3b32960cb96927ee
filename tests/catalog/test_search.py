from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pytest_django.asserts import assertContains, assertNotContains

from catalog.models import Developer, Game
from catalog.search import candidates
from tests.factories import Api, make_game, raw_game, refreshed

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]

# Title, studio and popularity. Sequels are the more popular, to show that it is not what decides.
CATALOG = """
Grand Tour Atlas|Northlight|100
Grand Tour Atlas V|Northlight|9000
Grand Tour Atlas IV|Northlight|5000
Fable Forge XIII|Quill|800
Fable Forge XIII-2|Quill|900000
Fable Forge II|Quill|700
Fable Forge XI|Quill|600
Fable Forge X|Quill|600
XIII|Inkwell|1
Call of Dawn: Black Oak|Treeline|900000
Call of Dawn: Black Oak II|Treeline|500
Archer's Creed|Maple|500
Archer's Creed II|Maple|900000
Demon X Engine|Gears|10
Ōtaki|Clover Works|10
No One's Sky|Hello|10
Half-Light 2|Spigot Software|10
Beetle-Man|Bugs|10
TinyBigMoon|Molecule|10
D.R.E.A.D.|Lith|10
Rust & Bolt|Sleepless|10
The Saga of Zelma: Ocarina of Tides|Plum|10
The Older Maps V: Skyreach|Beth|100
The Older Maps V: Skyreach - Dawnwatch|Beth|900000
Gateway|Spigot Software|10
Gateway 2|Spigot Software|900000
Iron Kings|Anvil|10
Iron Queens|Anvil|5000
東方紅魔郷|Shanghai|10
ドラゴンの塔|Tower|10
Ведьмин Ёж|Ёлка|10
Rattlefield 4|Dice|10
N+|Meta|9000
N++|Meta|10
"""
FIRST = {
    "Grand Tour Atlas V": [
        "gta 5",
        "GTA V",
        "gtav",
        "gta5",
        "atlas grand 5",
        "grand tour atlas five",
    ],
    "Grand Tour Atlas": ["gta", "grand tour atlas"],
    "Fable Forge XIII": ["ff13", "ffxiii", "fable forge 13"],
    "Fable Forge XI": ["fable forge 11", "ff xi"],
    "Fable Forge II": ["fable forge 2"],
    "Fable Forge X": ["ffx", "fable forge 10"],
    "XIII": ["xiii"],
    "Call of Dawn: Black Oak II": ["cod black oak 2", "codbo2", "bo2", "bloak 2"],
    "Archer's Creed II": ["archers creed 2", "archer’s creed ii", "ac2"],
    "Archer's Creed": ["archers creed", "archer creed", "arhcers cred"],
    "Demon X Engine": ["demon x engine", "dxe"],
    "Ōtaki": ["otaki", "ŌTAKI", "ＯＴＡＫＩ", "clover"],
    "No One's Sky": ["no ones sky", "noonessky"],
    "Half-Light 2": ["halflight 2", "half light2", "halflihgt", "hl2"],
    "Beetle-Man": ["beetleman", "beetle man", "beetelman"],
    "TinyBigMoon": ["tiny big moon", "tinybigmoon", "tbm"],
    "D.R.E.A.D.": ["dread", "d r e a d"],
    "Rust & Bolt": ["rust and bolt", "rust bolt", "the rust & bolt"],
    "The Saga of Zelma: Ocarina of Tides": [
        "zelma ocarnia",
        "zelma oca",
        "ocarina zelma",
        "oot",
        "xelma",
        "zelma ocarn",
    ],
    "The Older Maps V: Skyreach": ["skyreach", "older maps 5", "skyr"],
    "Gateway": ["gateway", "gatewya", "spigot gateway", "gate way"],
    "Iron Queens": ["iron", "anvil"],
    "東方紅魔郷": ["東方", "紅魔", "東方 紅魔郷"],
    "ドラゴンの塔": ["ドラゴン", "どらごん", "塔"],
    "Ведьмин Ёж": ["ВЕДЬМИН", "ведьмин еж", "ведьмни", "елка"],
    "Rattlefield 4": ["rf4"],
    "N++": ["n++"],
    "N+": ["n+"],
}


def found(query, api=None, **parameters):
    answer = (api or Api()).client.get("/api/games", {"q": query, **parameters})
    return [game["title"] for game in answer.json()["games"]]


@pytest.fixture
def catalog():
    refreshed(
        raw_game(title, developers=[studio], imported_popularity=int(popularity))
        for title, studio, popularity in (line.split("|") for line in CATALOG.strip().splitlines())
    )


def test_the_game_meant_comes_first(catalog):
    meant = {query: [title] for title, queries in FIRST.items() for query in queries}
    assert {query: found(query)[:1] for query in meant} == meant


def test_numerals_and_letters_are_not_mixed_up(catalog):
    assert found("fable forge 11") == ["Fable Forge XI"]
    assert "Fable Forge XI" not in found("fable forge ii")
    assert found("demon 10 engine") == []


def test_numbers_that_players_add_or_spell_out_in_full(catalog):
    for title, year in [("Kickoff 18", 2017), ("Kickoff 19", 2018), ("Kickoff 2004", 2003)]:
        make_game(title, released_on=date(year, 9, 1))
    make_game("Mecha Boy 10", imported_score=9)
    make_game("Mecha Boy X: Mission", imported_score=7)
    meant = {
        "gateway 1": "Gateway",
        "iron kings 4": "Iron Kings",
        "kickoff 2018": "Kickoff 18",
        "kickoff 200": "Kickoff 2004",
        "mecha boy x": "Mecha Boy X: Mission",
    }
    assert {query: found(query)[0] for query in meant} == meant


def test_a_platform_at_the_end_narrows_the_search():
    make_game("Zelma", platforms=["Wii"])
    make_game("Zelma: Wilds", platforms=["PS4", "Wii U"])
    assert found("zelma ps4") == found("zelma wii u") == ["Zelma: Wilds"]


def test_a_year_tells_namesakes_apart():
    for year in (1993, 2016):
        make_game("Gloom", released_on=date(year, 5, 1))
    assert [game["year"] for game in Api().get("/games?q=gloom 2016")["games"]] == [2016]


def test_without_popularity_the_better_rated_game_is_taken_as_better_known():
    make_game("Kart Jam", imported_score=5)
    make_game("Kart Stars", imported_score=9)
    assert found("kart") == ["Kart Stars", "Kart Jam"]


def test_other_names_and_a_renamed_studio_are_found_at_once(staff_client):
    make_game("Resident Ghoul", other_names="Biohazardous\nバイオ", developers=["Cap"])
    assert found("biohazardus") == found("バイオ") == ["Resident Ghoul"]
    staff_client.post(
        f"/admin/catalog/developer/{Developer.objects.get().pk}/change/", {"name": "Hat"}
    )
    assert (found("hat"), found("cap")) == (["Resident Ghoul"], [])


def test_a_typo_is_corrected_openly_and_a_real_word_is_left_alone(catalog, client):
    assert Api().get("/games?q=zelma ocarnia")["correctedQuery"] == "zelma ocarina"
    assert Api().get("/games?q=iron kings")["correctedQuery"] is None
    assertContains(
        client.get("/?q=zelma+ocarnia"), 'the results for <a href="/?q=zelma%20ocarina">'
    )


@pytest.mark.parametrize(
    "fields", [{}, {"status": "draft"}, {"status": "archived"}, {"is_adult": True}]
)
def test_only_a_listed_game_shows_in_results_suggestions_and_corrections(client, fields):
    make_game("Moonshadow", **fields)
    for address in (
        "/?q=moonshadwo",
        "/search/suggestions?q=moonshadwo",
        "/search/suggestions?q=moon",
    ):
        assert ("moonshadow" in client.get(address).text.lower()) == (not fields)


def test_pages_of_results_neither_overlap_nor_drop_a_game(monkeypatch):
    monkeypatch.setattr(candidates, "RANKED", 5)
    for number in range(11):
        make_game(f"Star Raid {number}", imported_popularity=10**3 + 100 * number)
    make_game("Star")
    pages = [title for page in (1, 2, 3) for title in found("star", limit=4, page=page)]
    assert pages == ["Star", *(f"Star Raid {number}" for number in range(10, -1, -1))]


def test_filters_and_sorts_apply_to_results():
    make_game("Star B", ["RPG"])
    make_game("Star A", ["RPG"])
    make_game("Star", ["Puzzle"])
    assert found("star", genre="rpg", sort="name") == ["Star A", "Star B"]


def test_no_result_offers_the_filter_or_the_word_to_drop(client):
    make_game("Skyreach", ["RPG"], ["PC"])
    page = client.get("/?q=skyreach&genre=racing&platform=pc")
    assertContains(page, 'href="/?q=skyreach&amp;platform=pc">Drop Racing<small>1 game<')
    assertNotContains(page, "Drop PC")
    assertContains(
        client.get("/?q=skyreach&genre=racing&platform=wii"), "Search all games for “skyreach”"
    )
    assertContains(client.get("/?q=skyreach+qqqqq"), 'href="/?q=skyreach">Search for “skyreach”')


def test_suggestions_have_covers_and_lead_on(client):
    for number in range(8):
        make_game(f"Puzzling <b>{number}", ["Puzzle"])
    page = client.get("/search/suggestions?q=puzz")
    assertContains(page, 'class="cover', count=6)
    assertContains(page, "Puzzling &lt;b&gt;0")
    assertContains(page, "See all 8 results")
    assertContains(page, "All Puzzle games")
    assert client.get("/search/suggestions?q=%00").text == ""


def test_any_title_finds_itself_and_any_query_is_answered():
    characters = st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from(" :'&|!\\-1ivx")

    @settings(max_examples=80, suppress_health_check=[HealthCheck.too_slow])
    @given(st.text(characters, min_size=1, max_size=60).map(str.strip).filter(bool))
    def check(title):
        Game.objects.all().delete()
        make_game(title)
        assert found(title) == [title]

    check()
