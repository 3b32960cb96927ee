import json
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO

import pytest
from openpyxl import Workbook

from catalog.importing import storing
from catalog.importing.report import Refused
from catalog.models import Game
from tests.factories import Api, workbook

GAMES = [
    {"name": "Café {Sail}", "released": "2021-03-04", "genres": [{"id": 4, "name": "Action"}]},
    {"name": 1942, "released": None, "genres": []},
]
EXPECTED = [("Café {Sail}", date(2021, 3, 4), "Action"), ("1942", None, None)]
LINES = "\n".join(map(json.dumps, GAMES))
COLUMNS = ["name", "released", "genres"]


def stored(*fields):
    return list(Game.objects.order_by("id").values_list("title", *fields))


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(GAMES),
        json.dumps(GAMES, indent=2, ensure_ascii=False).replace("\n", "\r\n").encode("utf-16"),
        json.dumps(
            {"count": 2, "filters": {"years": [{"name": "2021"}]}, "results": GAMES}, indent=1
        ),
        json.dumps({"name": "My list", "data": {"games": GAMES}}),
        json.dumps([{"results": GAMES[:1]}, {"results": GAMES[1:]}]),
        "\n".join(json.dumps({"results": [game]}) for game in GAMES),
        json.dumps({str(n): {"success": True, "data": game} for n, game in enumerate(GAMES)}),
        json.dumps({"columns": COLUMNS, "data": [list(game.values()) for game in GAMES]}),
        json.dumps({c: {str(n): game[c] for n, game in enumerate(GAMES)} for c in COLUMNS}),
        LINES,
        f"```json\n// Mine\n{json.dumps(GAMES, indent=2)[:-2]},\n]\n```",
        f"\ufeff{LINES}\n\n",
        f"[\n{LINES.replace(chr(10), ',' + chr(10))}\n]",
        "\n".join(json.dumps(game, indent=2) for game in GAMES),
    ],
)
def test_one_list_in_every_shape_of_json(load, text):
    assert load(text).problems == []
    assert stored("released_on", "genres__name") == EXPECTED


def test_a_single_game_is_not_mistaken_for_its_genres(load):
    load(json.dumps(GAMES[0] | {"stores": [{"name": "A shop"}]}))
    assert stored("genres__name") == [("Café {Sail}", "Action")]


def test_json_problems_give_the_line_or_else_the_record(load):
    games = [
        {"title": "A", "tags": [{"name": "x"}]},
        {"title": "B", "date": "someday"},
        {"year": 2001},
    ]
    spread, packed = load(json.dumps(games, indent=1)), load(json.dumps(games))
    assert (spread.unit, [problem.line for problem in spread.problems]) == ("Line", [10, 14])
    assert (packed.unit, [problem.line for problem in packed.problems]) == ("Record", [2, 3])


def test_a_broken_line_of_json_lines_spoils_only_itself(load):
    report = load('{"title": "A"}\n{"title": "B\n\n{"title": "C"}\n')
    assert ([problem.line for problem in report.problems], stored()) == ([2], [("A",), ("C",)])


def test_a_page_of_nested_objects_is_read_whole(load):
    game = {
        "id": 3498,
        "name": "Moss",
        "rating": 4.5,
        "metacritic": None,
        "background_image": "https://example.org/moss.jpg",
        "platforms": [{"platform": {"id": 4, "name": "PC"}, "released_at": None}],
        "esrb_rating": {"id": 4, "name": "Mature"},
        "short_screenshots": [{"id": -1, "image": "//example.org/1.jpg"}],
        "developers": [407, 12],
        "genres": {"Role-Playing": {"url": "https://example.org/rpg"}},
    }
    report = load(json.dumps({"results": [game]}))
    shown = Api().get(f"/games/{Game.objects.get().pk}")
    names = ["rating", "platforms", "genres", "developers", "coverUrl", "screenshots"]
    assert [shown[name] for name in names] == [
        9.0, ["PC"], ["RPG"], [], "https://example.org/moss.jpg", ["https://example.org/1.jpg"]
    ]  # fmt: skip
    assert report.warnings == ["'developers' holds another site's ids, not names, so is unused."]


def test_a_workbook_is_read_as_it_is_shown(load):
    day = datetime(2021, 3, 1)  # noqa: DTZ001
    rows = [
        ["My games"],
        [],
        [None, "Titel", "Datum", "Score"],
        [None, "Day", day, 0.85, "a remark"],
    ]
    rows += [[None, "Month", day, 0.7], [None, 1942, 1984, "=D4"], [None, "Two_x000D_ lines"]]
    formats = {"C4": "dd/mm/yyyy", "C5": "[$-409]mmm\\-yy;@", "D4": "0%", "D5": "0%"}
    report = load(workbook(formats, Notes=[["Read me"]], Games=rows))
    assert stored("released_on", "release_precision", "imported_score") == [
        ("Day", date(2021, 3, 1), "day", Decimal("8.5")),
        ("Month", date(2021, 3, 1), "month", Decimal(7)),
        ("1942", date(1984, 1, 1), "year", None),
        ("Two lines", None, "day", None),
    ]
    assert [(each.line, each.reason[:22]) for each in report.problems] == [
        (6, "column D has a formula")
    ]


def test_a_second_sheet_of_games_is_pointed_out_and_can_be_chosen(load):
    data = workbook(Old=[["title"], ["A"]], New=[["title"], ["B"]])
    assert "'New' also looks like a list of games" in load(data).warnings[0]
    load(data, sheet="new")
    assert stored() == [("A",), ("B",)]
    with pytest.raises(Refused, match="no sheet 'Third'"):
        load(data, sheet="Third")


def test_adult_games_are_marked_by_clear_signs_unless_the_file_says(load):
    report = load(
        "title,platform,rating,tags\nHentai Tiles,PC,,\nAdult Maths,PC,E,\nLate,PC,AO,\n"
        "Ported,PC,M,\nPorted,Box,AO,\nTagged,PC,,NSFW\n"
    )
    load("title,adult\nErotic Poetry Quiz,no\n", source="other")
    assert [title for title, is_adult in stored("is_adult") if is_adult] == [
        "Hentai Tiles",
        "Late",
        "Tagged",
    ]
    assert report.warnings == ["Games marked adult by their title, tags or age rating: 3."]


def test_an_interrupted_import_is_finished_by_running_it_again(load, monkeypatch):
    text = "title,genre,developer\n" + "".join(f"Game {n},RPG,Studio {n}\n" for n in range(5))
    monkeypatch.setattr("catalog.importing.importer.GAMES_A_BATCH", 2)
    record_rows = storing.record_rows

    def die_in_the_second_batch(changes, source):
        if Game.objects.count() > 2:
            raise KeyboardInterrupt
        record_rows(changes, source)

    with monkeypatch.context() as patch:
        patch.setattr(storing, "record_rows", die_in_the_second_batch)
        with pytest.raises(KeyboardInterrupt):
            load(text)
    report = load(text)
    assert (report.unchanged, report.added) == (2, 3)
    assert stored("developers__name") == [(f"Game {n}", f"Studio {n}") for n in range(5)]


def test_lists_typed_by_hand_and_full_width_digits(load):
    load('title,genres,platforms,score\nA,"Action\nIndie",PC/PS4 / Xbox Series X/S,８．５\n')
    shown = Api().get("/games")["games"][0]
    assert (shown["genres"], shown["rating"]) == (["Action", "Indie"], 8.5)
    assert shown["platforms"] == ["PC", "PS4", "Xbox Series X/S"]


def test_numbered_columns_add_up_and_stars_are_a_score(load):
    load("Spielname;Genre 1;Genre 2;Konsole;Wertung\nA;Indie;RPG;Xbox Series X|S;★★★★½\n")
    shown = Api().get("/games")["games"][0]
    assert (shown["genres"], shown["platforms"], shown["rating"]) == (
        ["Indie", "RPG"],
        ["Xbox Series X/S"],
        9,
    )


@pytest.mark.parametrize("text", ["Moss\nPapers, Thanks\n", 'Moss,2001\n"Papers, Thanks",2002\n'])
def test_a_file_without_a_header_keeps_its_first_game(load, text):
    load(text, has_header=False)
    assert stored() == [("Moss",), ("Papers, Thanks",)]


def test_a_named_encoding_wins_over_the_one_that_the_file_suggests(load):
    title = "Соляной курьер и оловянный полк на дороге".encode("cp1251")
    load(b"title\n" + title, encoding="koi8-r")
    assert stored() == [(title.decode("koi8-r"),)]


def test_a_cell_merged_down_counts_for_each_row(load):
    book = Workbook()
    for row in [["title", "genre"], ["A", "RPG"], ["B"], ["C"]]:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(data := BytesIO())
    load(data.getvalue())
    assert stored("genres__name") == [("A", "RPG"), ("B", "RPG"), ("C", None)]


def test_another_list_with_the_same_name_and_ids_overwrites_nothing(load):
    load("id,title\n7,Moss\n30,Fern\n")
    either = "7 was 'Moss', and is 'Quartz' here|30 was 'Fern', and is 'Basalt' here"
    with pytest.raises(Refused, match=either):
        load("id,title\n7,Quartz\n30,Basalt\n")
    renamed = load("id,title\n7,Moss\n30,Bracken\n")
    assert [problem.reason for problem in renamed.problems] == [
        "its id is that of 'Fern', which is renamed"
    ]
