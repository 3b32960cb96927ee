from datetime import date

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from catalog.importing import dates, scores, values
from catalog.importing.report import BadCell

# What a two-digit year means depends on today.
pytestmark = pytest.mark.usefixtures("clock")

SAME_DAY = [
    "2013-09-17",
    "2013/9/17",
    "2013-09-17T23:00:00-07:00",
    "20130917",
    "Sep 17, 2013",
    "Sept. 17th, 2013",
    "Tuesday, September 17, 2013",
    "17-Sep-13",
    "17 septembre 2013",
    "17. September 2013",
    "17 de septiembre de 2013",
    "17 сен. 2013 г.",
    "2013年9月17日",
    "1379376000",
    "1379376000000",
    "41534",
    "{'coming_soon': False, 'date': '17 Sep, 2013'}",
]


@pytest.mark.parametrize("text", SAME_DAY)
def test_a_day_in_any_spelling(text):
    assert dates.release(text, day_first=False) == (date(2013, 9, 17), "day")


@pytest.mark.parametrize(
    ("text", "month", "precision"),
    [
        ("2014", 1, "year"),
        ("2014.0", 1, "year"),
        ("Spring 2014", 1, "year"),
        ("Q3 2014", 7, "quarter"),
        ("2014-Q4", 10, "quarter"),
        ("Mar 2014", 3, "month"),
        ("März 2014", 3, "month"),
        ("Mar-14", 3, "month"),
        ("2014-03-00", 3, "month"),
        ("03/2014", 3, "month"),
    ],
)
def test_a_vague_date_keeps_its_precision(text, month, precision):
    assert dates.release(text, day_first=False) == (date(2014, month, 1), precision)


@pytest.mark.parametrize("text", ["May 5", "31/31/2020", "2021-02-30", "12", "0001", "9" * 40])
def test_what_is_no_date_is_never_guessed(text):
    with pytest.raises(BadCell):
        dates.release(text, day_first=False)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("A, B; C|D", ["A", "B", "C", "D"]),
        ("Epic Games, Inc., Moss Co., Ltd., Fern", ["Epic Games, Inc.", "Moss Co., Ltd.", "Fern"]),
        ('["A, B", "C"]', ["A, B", "C"]),
        ("[{'id': 1, 'description': 'Action'}]", ["Action"]),
        ('[{"platform": {"name": "PC"}}]', ["PC"]),
        ("{'windows': True, 'mac': False}", ["Windows"]),
        ("[12, 31]", []),
        ("[Bracket] Games", ["[Bracket] Games"]),
        ("N/A", []),
    ],
)
def test_lists(cell, expected):
    assert values.names(cell) == expected


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("3.9K", 3900),
        ("1,5m", 1_500_000),
        ("1.234", 1234),
        ("20,000 .. 50,000", 20_000),
        ("", None),
    ],
)
def test_counts(cell, expected):
    assert values.count(cell) == expected


def test_html_becomes_plain_paragraphs():
    cell = "<h2>Sail</h2><p>Fish &amp; <b>chips</b><br>daily</p><script>evil()</script>"
    assert values.paragraphs(cell) == "Sail\n\nFish & chips\n\ndaily"


def test_only_https_addresses_are_kept():
    assert values.address("//example.org/a.jpg") == "https://example.org/a.jpg"
    for url in ("http://example.org/a.jpg", "javascript:alert(1)"):
        with pytest.raises(BadCell):
            values.address(url)


@example("a\0b")
@given(
    st.text()
    | st.text("0123456789 ./-,:[]{}'\"%kQ&#;")
    | st.sampled_from(SAME_DAY).map(lambda t: t[1:])
)
def test_any_cell_gives_a_storable_value_or_a_reason(cell):
    readers = [values.names, values.paragraphs, values.count, values.addresses, values.flag]
    readers += [lambda c: scores.score(c, 10), lambda c: dates.release(c, day_first=True)]
    for read in readers:
        try:
            result = read(cell)
        except BadCell as error:
            result = str(error)
        assert all(
            b"\0" not in str(each).encode()
            for each in (result if isinstance(result, list) else [result])
        )
