import json
from datetime import date
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from pytest_django.asserts import assertContains, assertNotContains

from deck.models import Offer, Unit
from deck.stock import units
from deck.stock.importing import import_stock
from tests.factories import make_game, stock, workbook

pytestmark = pytest.mark.usefixtures("db", "clock", "games")

ROWS = [["Title", "Platform", "Key"], ["Ōkami", "PC", "AAA-1"], ["Heron, The", "switch", "BBB-2"]]
CSV = 'Title,Platform,Key\nŌkami,PC,AAA-1\n"Heron, The",switch,BBB-2'


@pytest.fixture
def games(db):
    make_game("Okami™", platforms=["PC"])
    make_game("The Heron", platforms=["PC", "Switch"])
    make_game("Doom", platforms=["DOS", "PC"], released_on=date(1993, 12, 10))
    make_game("DOOM", platforms=["PC", "PS4"], released_on=date(2016, 5, 13))


def stored():
    each = Unit.objects.order_by("id")
    return [(str(u.offer.game), u.offer.platform, u.offer.kind, u.text) for u in each]


def problems_in(text):
    return {each.line: each.reason for each in import_stock(text.encode()).problems}


@pytest.mark.both_databases
@pytest.mark.parametrize(
    "data",
    [
        CSV.encode(),
        "\r\n".join(["Our keys", "", *map(";".join, ROWS), ";;"]).encode("utf-16"),
        workbook(Keys=ROWS),
        json.dumps([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]).encode(),
    ],
    ids=["csv", "utf-16 with a heading", "xlsx", "json"],
)
def test_a_sheet_is_read_in_any_format_and_a_second_run_changes_nothing(data):
    first, second = import_stock(data), import_stock(data)
    assert stored() == [("Okami™", "PC", "key", "AAA-1"), ("The Heron", "Switch", "key", "BBB-2")]
    assert (first.added, second.added, second.unchanged, second.problems) == (2, 0, 2, [])
    assert [each for each in first.warnings if "The Heron can now be leased only on Switch" in each]


def test_a_row_that_cannot_be_placed_is_reported_with_its_line_and_never_its_key():
    rows = ["Nowhere,PC,S3CRET1", "Doom,PC,S3CRET2", "The Heron,,S3CRET3", "Okami,PC,"]
    rows += ["Okami,PC,1.23457E+17", "Okami,,S3CRET6", "Okami,PC,s3cret6", "Doom (2004),PC,S3CRET8"]
    problems = problems_in("\n".join(["title,platform,key", *rows]))
    assert {line: reason.partition(";")[0] for line, reason in problems.items()} == {
        2: "no game is called 'Nowhere'",
        3: "this fits Doom (1993) and DOOM (2016)",
        4: "name one platform: PC or Switch",
        5: "there is no key, barcode, or login with its password",
        6: "a spreadsheet has rounded the key",
        8: "line 7 has the same key",
        9: "no game of 2004 is called 'Doom (2004)'",
    }
    assert stored() == [("Okami™", "PC", "key", "S3CRET6")]
    assert "s3cret" not in str(problems).lower()


@pytest.mark.parametrize(
    ("number", "number_format", "shown"),
    [
        (45496590420, "000000000000", "045496590420"),
        (45496590420, r"0\ 00000\ 00000\ 0", "0 45496 59042 0"),
        (1234, '000"-"000;@', "001-234"),
        (1234567, "00-000", "1234-567"),
        (45496590420, "General", "45496590420"),
    ],
)
def test_a_barcode_in_a_workbook_keeps_the_zeros_that_it_shows(number, number_format, shown):
    rows = [["title", "barcode"], ["Okami", number], ["Okami", 1234567890123450]]
    report = import_stock(workbook({"B2": number_format, "B3": number_format}, Stock=rows))
    assert stored() == [("Okami™", "PC", "copy", shown)]
    assert [(each.line, "rounded" in each.reason) for each in report.problems] == [(3, True)]


def test_namesakes_are_told_apart_by_year_or_platform():
    assert not problems_in("game,year,system,code\nDoom,1994,PC,A\nDoom (2016),,PC,B\nDoom,,PS4,C")
    assert [(game, text) for game, _, _, text in stored()] == [
        ("Doom (1993)", "A"),
        ("DOOM (2016)", "B"),
        ("DOOM (2016)", "C"),
    ]


def test_one_key_cannot_serve_two_games_but_each_can_have_a_copy_1():
    assert not problems_in(
        "title,platform,barcode\nDoom (1993),DOS,Copy 1\nThe Heron,Switch,Copy 1"
    )
    assert not problems_in("title,platform,key\nOkami,PC,SAME")
    assert "in stock for Okami™ on PC" in problems_in("title,platform,key\nThe Heron,PC,SAME")[2]
    assert (Offer.objects.count(), Unit.objects.count()) == (3, 3)


def test_an_old_sheet_brings_back_no_password_that_was_reset():
    sheet = "title,username,password\nOkami,shop1,=p&amp;ss  word"
    assert not problems_in(sheet)
    assert stored() == [("Okami™", "PC", "account", "shop1\n=p&amp;ss  word")]
    units.retire(Unit.objects.get(), "free", "shop1 new")
    assert "with another password" in problems_in(sheet)[2]
    assert [unit.text for unit in Unit.objects.free()] == ["shop1\nnew"]


def test_a_platform_is_one_that_the_game_is_listed_for_in_any_usual_spelling():
    rows = ["DOOM (2016),PlayStation 4,A", "DOOM (2016),PS 4,B", "Okami,Steam,C", "Okami,PCC,D"]
    make_game("Bare")
    rows += ["Okami,S3CRET-1,PC", "Bare,S3CRET-2,PC", "Bare,Xbox 360,E"]
    problems = problems_in("\n".join(["title,platform,key", *rows]))
    assert (list(problems), "S3CRET" in str(problems)) == ([5, 6, 7], False)
    assert sorted(Offer.objects.values_list("platform", flat=True)) == ["PC", "PS4", "Xbox 360"]


@pytest.mark.parametrize(
    ("sheet", "texts"),
    [
        ("title,code,login,password\nOkami,SKU1,ann,pw", ["ann\npw"]),
        ("title,key,password\nOkami,ann,pw", ["ann\npw"]),
        ('title,key\nOkami,"A\nB"', []),
        ("title,ean,quantity\nOkami,501,3", []),
    ],
)
def test_no_part_of_a_row_is_dropped_in_silence(sheet, texts):
    assert (len(problems_in(sheet)), [each[3] for each in stored()]) == (1 - len(texts), texts)


def test_more_games_take_no_more_queries():
    def queries_for(names):
        for name in names:
            make_game(name, platforms=["PC"])
        sheet = "\n".join(["title,key", *(f"{name},{name}" for name in names)])
        with CaptureQueriesContext(connection) as queries:
            assert import_stock(sheet.encode()).added == len(names)
        return len(queries)

    assert queries_for("a") == queries_for("bcdefg")


def test_a_row_does_not_change_what_an_offer_is_backed_by():
    stock(make_game("Moss"), kind="unlimited")
    stock(make_game("Fern"), kind="copy")
    assert "Physical copies" in problems_in("title,platform,key\nFern,PC,A")[2]
    assert "Unlimited" in problems_in("title,platform,key\nMoss,PC,A")[2]


def test_the_command_reports_and_can_only_check(tmp_path):
    (file := tmp_path / "keys.csv").write_text(f"{CSV}\nNowhere,PC,C")
    for flags, count in [(["--dry-run"], 0), ([], 2)]:
        call_command("import_stock", file, *flags, stdout=(said := StringIO()))
        assert "Line 4: no game is called 'Nowhere'" in said.getvalue()
        assert "3 rows: 2 added, 0 in stock already, 1 skipped." in said.getvalue()
        assert Unit.objects.count() == count
    file.write_text("Okami,PC,S3CRET\n")
    with pytest.raises(CommandError, match="needs a header"):
        call_command("import_stock", file)


def test_staff_import_a_sheet_in_the_admin(staff_client, monkeypatch):
    def send(**fields):
        file = SimpleUploadedFile("keys.csv", f"{CSV}\nNowhere,PC,CCC-3".encode())
        return staff_client.post("/admin/deck/offer/import/", {"file": file} | fields)

    assertContains(send(check=""), "only a check")
    with monkeypatch.context() as patch:
        patch.setattr("deck.admin.offers.MOST_ROWS", 2)
        assertContains(send(), "over 2 rows")
    assert not Unit.objects.exists()
    assertContains(page := send(), "No game is called")
    assertNotContains(page, "CCC-3")
    assert Unit.objects.count() == 2
