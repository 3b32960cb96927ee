from datetime import date
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.importing.report import Refused
from catalog.models import Game

PLAIN = 'title,developer,score\nCafé Sail,"Brine, Inc.",8.5\nMoss,Fern,7\n'
PLAIN_TITLES = "".join(f"The Long Road {number}\n" for number in range(200))
EXPECTED = [("Café Sail", "Brine, Inc.", Decimal("8.5")), ("Moss", "Fern", Decimal(7))]


def stored():
    return list(
        Game.objects.order_by("id").values_list("title", "developers__name", "imported_score")
    )


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("Moss", "<b>\x1b[31mMoss\x1b[0m</b>").replace("8.5", "8.5E+00").encode(),
        PLAIN.encode("utf-16-be"),
        PLAIN.encode().decode("cp1252").encode(),
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace("\n", "\r").encode(),
        f"Games\nexported today,,\n\n{PLAIN}\n,,\n".encode(),
        f"{PLAIN}title,developer,score\n".encode(),
        "sep=;\nTitre;Développeur;Note\nCafé Sail;Brine, Inc.;8,5\nMoss;Fern;7\n".encode(),
        " TITEL \tStudio\tScore /10\nCafé\xa0Sail\u200b\tBrine, Inc.\t8,5\nMoss\tFern\t7".encode(),
        'Título, Estudio, Nota\nCafé Sail, "Brine, Inc." , 85%\nMoss, Fern, 3.5/5'.encode(),
    ],
)
def test_one_list_however_it_was_saved(load, data):
    assert load(data).problems == []
    assert stored() == EXPECTED


@pytest.mark.parametrize("footer", ["Total,,15.5", "```"])
def test_a_footer_is_no_game_and_sways_no_scale(load, footer):
    assert load(f"{PLAIN}{footer}\n").skipped == 1
    assert stored() == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("cp1251", "Соляной курьер и оловянный полк на дороге"),
        ("cp1253", "Ο δρόμος του αλατιού"),
        ("gb18030", "盐的信使"),
    ],
)
def test_a_file_that_tells_its_encoding_is_read_in_it(load, encoding, title):
    report = load(f"title\n{title}\n".encode(encoding), dry_run=True)
    assert report.examples[0].title == title
    assert "is not UTF-8, and is read as" in report.warnings[0]


@pytest.mark.parametrize("title", ["Moss +AGEAYgBj- Two", "Moss ~{0123~}"])
def test_plain_text_is_never_taken_for_an_encoding_with_escapes(load, title):
    assert load(f"title,year\n{title},2001\n", dry_run=True).examples[0].title == title


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("cp1252", "Pokémon"),
        ("cp1250", "Wiedźmin"),
        ("cp1251", "Соляной курьер"),
        ("cp932", "塩の運び屋"),
        ("cp850", "Die schöne Brücke"),
        ("mac-roman", "Die schöne Brücke"),
    ],
)
def test_an_encoding_in_doubt_is_refused_until_it_is_named(load, encoding, title):
    data = f"title\n{title}\n{PLAIN_TITLES}".encode(encoding)
    with pytest.raises(Refused, match=r"Line 2 .* cannot be told with confidence.* --encoding"):
        load(data)
    assert load(data, encoding=encoding, dry_run=True).examples[0].title == title


@pytest.mark.parametrize("lines", [1, 20_000])
@pytest.mark.parametrize("title", ["Ōkami", "La canción del río", "Соляной курьер", "盐的信使"])
def test_a_stray_line_in_a_utf8_file_is_named_and_garbles_nothing(load, title, lines):
    with pytest.raises(Refused, match=rf"Line {lines + 2} is not in utf-8.* --encoding"):
        load(("title\n" + f"{title}\n" * lines).encode() + "Pokémon\n".encode("cp1252"))
    assert stored() == []


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"title,year\n", "no rows"),
        (b"title,year\nNA,2001\n", "No row has a title"),
        (b"invoice,amount\n1,20\n", "No column holds titles"),
        (
            b"name,email,date\nAda,ada@example.org,2020-01-01\n",
            "does not look like a list of games",
        ),
        (b"PK\x03\x04rest", "no XLSX workbook, or a damaged one"),
        (b"\xd0\xcf\x11\xe0rest", "old Excel file"),
        (b"%PDF-1.7", "not a text file"),
        (b'[{"title": "Moss"},\n{"title": ]', "broken at line 2"),
        (b'{"results": []}', "No column holds titles"),
        (b"<!DOCTYPE html>\n<title>Games</title>\n<p>Moss", "a web page"),
        (b"<rss><channel><item><title>Moss</title></item></channel></rss>", "or a feed"),
        (b"<games>\n<game>\n<name>Moss</game>", "XML is broken.*line 3"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><a><game name="&b;"/></a>', "defines entities"),
        (b"<shop><invoice><sum>2</sum></invoice></shop>", "No column holds titles"),
        (b"games:\n  - name: Moss\n    year: 2001\n", "neither a table.*line 2"),
        (b"Games\nWe played a good many of them, and liked most.\n", "neither a table"),
        (b"# Games\n\n* Moss\n* Fern\n", "neither a table"),
        (b"[]", "no list of games"),
        (b"[" * 100_000, "nested too deeply"),
        (b"title,date\nMoss,01/02/2024\n", "--day-first or --month-first"),
    ],
    ids=lambda value: value[:30],
)
def test_a_file_that_cannot_be_used_changes_nothing_and_says_why(load, data, reason):
    with pytest.raises(Refused, match=reason):
        load(data)
    assert stored() == []


def test_problems_are_reported_by_line_and_lose_nothing_else(load):
    report = load(
        "title,date,score,description\n"
        'Moss,someday,7,"Two\nlines"\n'
        ",2001,7,\n"
        "Fern,2002,great,\n"
        "Comma, The Game,2003,7,Oops\n"
        '"Open,2004,7,\n'
        'Last,"May 1, 2005",7,\n'
    )
    assert [(problem.line, problem.reason[:22]) for problem in report.problems] == [
        (2, "date: 'someday' is not"),
        (4, "there is no title; the"),
        (5, "score: 'great' is not "),
        (6, "5 cells for 4 columns:"),
        (7, "a stray quote is kept "),
    ]
    assert [row[0] for row in stored()] == ["Moss", "Fern", '"Open', "Last"]


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        ("A,01/02/2024\nB,25/12/2020", {}, date(2024, 2, 1)),
        ("A,01/02/2024\nB,12/25/2020", {}, date(2024, 1, 2)),
        ("A,01.02.2024", {"day_first": True}, date(2024, 2, 1)),
        ("A,1-2-24", {"day_first": False}, date(2024, 1, 2)),
    ],
)
def test_day_and_month_order_is_judged_per_column(load, rows, options, expected):
    load(f"title,date\n{rows}", **options)
    assert Game.objects.get(title="A").released_on == expected


def test_the_critics_score_wins_and_a_rating_of_letters_is_an_age(load):
    load(",name,userscore,metascore,rating\n0,A,5.5,91,M\n1,B,6.5,tbd,E10+\n2,C,tbd,0,T\n")
    found = Game.objects.order_by("title").values_list("imported_score", "age_rating")
    assert list(found) == [(Decimal("9.1"), "M"), (Decimal("6.5"), "E10+"), (None, "T")]


@pytest.mark.parametrize(
    ("scores", "scale", "first"),
    [
        ("4.5 3", 5, "9"),
        ("4.5 7", 10, "4.5"),
        ("45 7", 100, "4.5"),
        ("8 11 7", 10, "8"),
        ("4 45 3", 5, "8"),
    ],
)
def test_the_scale_is_judged_per_column_and_reported(load, scores, scale, first):
    report = load("title,rating\n" + "".join(f"G{n},{s}\n" for n, s in enumerate(scores.split())))
    assert f"Scores in 'rating' are read as out of {scale}." in report.notes
    assert stored()[0][2] == Decimal(first)


def test_no_scale_is_reported_for_a_column_without_scores(load):
    notes = load("title,metacritic,rating\nMoss,,4.5\nFern,tbd,3\n").notes
    assert [note for note in notes if "out of" in note] == [
        "Scores in 'rating' are read as out of 5."
    ]


def test_genres_go_through_aliases_and_other_words_become_tags(load):
    load('title,genre(s)\nA,"Action Adventure, General, role-playing, Action u""Time-Loop"", 3D"\n')
    game = Game.objects.get()
    assert [link.genre.name for link in game.genre_links.all()] == ["Action", "Adventure", "RPG"]
    assert [tag.name for tag in game.tags.all()] == ["3D", "General", "Time-Loop"]
    assert game.price_cents / 100 == (17 if game.pk % 2 else 18)


@pytest.mark.usefixtures("db", "clock")
class TestCommand:
    def test_it_shows_progress_and_a_report(self, run, capsys):
        assert "2 rows: 2 games added" in run(PLAIN)
        assert "2/2" in capsys.readouterr().err
        assert set(Game.objects.values_list("status", flat=True)) == {"published"}

    def test_a_dry_run_reports_and_changes_nothing(self, run):
        with CaptureQueriesContext(connection) as queries:
            assert "2 games added" in run(PLAIN, "--dry-run")
        assert {query["sql"].lstrip("(").split()[0] for query in queries} == {"SELECT"}
        assert stored() == []

    def test_drafts_and_mapped_columns(self, run):
        run(
            "what,when\nMoss,03/04/2020\n",
            "--draft",
            "--map",
            "title=What",
            "--map",
            "released=when",
            "--month-first",
        )
        assert Game.objects.values_list("status", "released_on").get() == (
            "draft",
            date(2020, 3, 4),
        )

    @pytest.mark.parametrize(
        ("flag", "reason"),
        [("colour=title", "no field 'colour'"), ("genres=kind", "no column 'kind'")],
    )
    def test_a_wrong_mapping_is_explained(self, run, flag, reason):
        with pytest.raises(CommandError, match=reason):
            run(PLAIN, "--map", flag)

    def test_a_missing_file_is_explained(self):
        with pytest.raises(CommandError, match="Cannot read"):
            call_command("import_games", "nowhere.csv")
