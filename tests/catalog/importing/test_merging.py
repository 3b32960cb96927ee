import re
from datetime import date
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from catalog import services
from catalog.models import Game
from tests.factories import make_game

pytestmark = pytest.mark.both_databases

HEADER = "title,year,platform,developer\n"


def games():
    return sorted(
        (game.year or 0, " ".join(platform.name for platform in game.platforms.all()))
        for game in Game.objects.all()
    )


CASES = {
    "years chain": ("Car,2013,A,X\nCar,2017,C,X\nCar,2015,B,Y", [(2013, "A B C")]),
    "years apart": ("War,2005,A,X\nWar,2008,B,X", [(2005, "A"), (2008, "B")]),
    "spelling": ("Poké Ball™,2001,A,X\nPOKE  BALL,2001,B,X\nPokeball®,2002,C,X", [(2001, "A B C")]),
    "other developer, same platform": ("Go,2001,A,X\nGo,2001,A,Y", [(2001, "A"), (2001, "A")]),
    "one developer, two spellings": ('Go,2001,A,Fern\nGo,2002,A,"Fern Games, Inc."', [(2001, "A")]),
    "no year, one fits": ("Go,2001,A,X\nGo,,B,X", [(2001, "A B")]),
    "no year first": ("Go,,B,X\nGo,2001,A,X", [(2001, "A B")]),
    "no year, two fit": ("Go,2001,A,X\nGo,2010,B,X\nGo,,C,X", [(0, "C"), (2001, "A"), (2010, "B")]),
    "marks that make letters": ("かき,2001,A,X\nがき,2001,B,X", [(2001, "A"), (2001, "B")]),
}


@pytest.mark.parametrize(("rows", "expected"), CASES.values(), ids=CASES)
def test_one_game_once(load, rows, expected):
    load(HEADER + rows)
    assert games() == expected


@pytest.mark.parametrize("name", [name for name in CASES if name != "years chain"])
def test_the_same_holds_when_the_rows_come_in_separate_files(load, name):
    rows, expected = CASES[name]
    for number, row in enumerate(rows.splitlines()):
        load(HEADER + row, source=f"file{number}")
    assert games() == expected


def test_merged_rows_keep_the_earliest_date_and_the_mean_score(load):
    load(
        "title,date,platform,metascore\nCar,2014-11-18,A,90\nCar,2013-09-17,B,95\nCar,2013,C,tbd\n"
    )
    game = Game.objects.get()
    assert (game.released_on, game.imported_score) == (date(2013, 9, 17), Decimal("9.25"))


def test_a_sources_id_tells_games_apart_and_follows_a_new_title(load):
    load("id,title,year\n510,Go,2001\n720,Go,2001\n")
    load("id,title,year\n720,Go Again,2001\n")
    load("id,title,year\n510,Other,1999\n", source="elsewhere")
    assert list(Game.objects.order_by("id").values_list("title", flat=True)) == [
        "Go",
        "Go Again",
        "Other",
    ]


def test_a_row_counter_is_no_id(load):
    load("id,title,platform\n1,Go,A\n2,Go,B\n")
    load("id,title,platform\n1,Moss,A\n")
    assert sorted(Game.objects.values_list("title", flat=True)) == ["Go", "Moss"]


def test_what_staff_edited_is_never_overwritten(load):
    load("title,year,publisher,genre\nGo,2001,Old,RPG\n")
    Game.objects.update(title="Go: Deluxe", publisher="")
    services.refresh_game(Game.objects.get().pk, edited_fields=["title", "publisher", "genres"])
    load("title,year,publisher,genre,description\nGo,2001,New,Action,Fresh\n")
    game = Game.objects.get()
    assert (game.title, game.publisher, game.genres.get().name) == ("Go: Deluxe", "", "RPG")
    assert game.description == "Fresh"


def test_a_source_corrects_its_own_games_and_another_only_fills_gaps(load):
    load("title,publisher\nGo,Typo\n")
    load("title,publisher\nGo,Right\n")
    load("title,publisher,players\nGo,Wrong,2\n", source="other")
    assert Game.objects.values_list("publisher", "players").get() == ("Right", "2")


def test_a_real_game_never_joins_a_sample(load):
    make_game("Go", is_sample=True)
    assert load("title\nGo\n").added == 1


rows = st.tuples(
    st.sampled_from(["Go", "GO", "Moss"]),
    st.sampled_from(["", "2001", "2003", "2005", "2009"]),
    st.sampled_from(["", "A", "B"]),
    st.sampled_from(["", "X", "Y"]),
    st.sampled_from(["", "61", "88"]),
).map(",".join)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(rows, min_size=1, max_size=8), min_size=1, max_size=2))
def test_importing_again_writes_nothing(load, files):
    Game.objects.all().delete()
    texts = ["title,year,platform,developer,metascore\n" + "\n".join(file) for file in files]
    for number, text in enumerate(texts):
        load(text, source=str(number))
    with CaptureQueriesContext(connection) as queries:
        for number, text in enumerate(texts):
            load(text, source=str(number))
    # A bulk write is logged as "3 times: UPDATE …".
    writes = re.compile(r"(\S+ times: )?(INSERT|UPDATE|DELETE|COPY)")
    assert [query["sql"] for query in queries if writes.match(query["sql"])] == []
