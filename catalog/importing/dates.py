"""Release dates in any usual spelling, kept at the precision that they were written in."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from dateutil import parser
from dateutil.relativedelta import relativedelta

from catalog.importing import values
from catalog.importing.report import BadCell, Refused
from catalog.models import Precision
from catalog.text import fold

SECONDS_A_DAY = 86_400
YEARS = range(1950, 2101)
MONTHS_IN: dict[str, int] = {Precision.MONTH: 1, Precision.QUARTER: 3, Precision.YEAR: 12}
SPREADSHEET_EPOCH = date(1899, 12, 30)

# How each month's name begins in French, German, Spanish and Russian, once folded.
_MONTHS = {
    "jan": "janv|januar|janner|ene|янв",
    "feb": "fev|febr|фев",
    "mar": "mars|marz|maerz|mrz|мар",
    "apr": "avr|abr|апр",
    "may": "mai|mayo|ма[йя]",
    "jun": "juin|juni|июн",
    "jul": "juil|juli|июл",
    "aug": "aou|ago|авг",
    "sep": "sept|сен",
    "oct": "okt|octu|octo|окт",
    "nov": "novi|nove|ноя",
    "dec": "dez|dic|dece|дек",
}
_MONTH_NAME = re.compile("|".join(rf"\b(?P<{m}>{stems})[^\W\d]*" for m, stems in _MONTHS.items()))
_FILLER = re.compile(r"\b(de|del|le|am|года)\b|\bг\b\.?|(?<=1)er\b|^'")
# What EmulationStation writes for a game without a date.
_NEVER_SET = re.compile(r"not-a-date-time|(0{8}|19700101)T\d{6}")
_NUMERIC = re.compile(r"(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4}|\d\d)(?:[ t,]+\d\d?:.*)?")


class Release(NamedTuple):
    first_day: date
    precision: str = Precision.DAY

    @property
    def last_day(self) -> date:
        if self.precision not in MONTHS_IN:
            return self.first_day
        return self.first_day + relativedelta(months=MONTHS_IN[self.precision], days=-1)


def first_day_of_period(day: date, precision: str) -> date:
    if not (months := MONTHS_IN.get(precision)):
        return day
    return date(day.year, day.month - (day.month - 1) % months, 1)


def earliest(releases: list[Release]) -> Release | None:
    """A day within a year is taken as knowing more, and not as later than that year."""
    if len(releases) == 1:
        return releases[0]
    return min(releases, key=lambda r: (r.last_day, -r.first_day.toordinal()), default=None)


def judge_day_first(column_name: str, cells: list[str]) -> bool | None:
    """Tell the order from dates such as 25/12/2020. None means that the order does not matter."""
    numeric = [found for cell in cells if (found := _NUMERIC.fullmatch(values.line(cell).lower()))]
    day_first = sum(int(found[2]) <= 12 < int(found[1]) <= 31 for found in numeric)
    month_first = sum(int(found[1]) <= 12 < int(found[2]) <= 31 for found in numeric)
    doubtful = [f[0] for f in numeric if int(f[1]) != int(f[2]) and max(int(f[1]), int(f[2])) <= 12]
    if doubtful and day_first == month_first:
        raise Refused(
            f"Dates in {column_name!r} such as {doubtful[0]} can be read two ways.",
            flags="Add --day-first or --month-first.",
        )
    return day_first > month_first if day_first or month_first else None


def release(cell: str, *, day_first: bool) -> Release | None:
    if not (text := values.date_in(cell)) or _NEVER_SET.fullmatch(text):
        return None
    try:
        found = _read(_in_english(text[:100]), day_first)
    except (ValueError, OverflowError, OSError) as error:
        raise BadCell("is not a date") from error
    if found and found.first_day.year not in YEARS:
        raise BadCell("is not a likely release date")
    return found


def _in_english(text: str) -> str:
    text = _MONTH_NAME.sub(lambda month: str(month.lastgroup), fold(text))
    return " ".join(_FILLER.sub("", text).split())


def _year(digits: str) -> int:
    return parser.parserinfo().convertyear(int(digits), century_specified=len(digits) > 2)


def _month(year: str, month: str) -> Release:
    return Release(date(_year(year), int(month), 1), Precision.MONTH)


def _quarter(year: str, quarter: str) -> Release:
    return Release(date(int(year), 3 * int(quarter) - 2, 1), Precision.QUARTER)


def _from_number(digits: str) -> Release | None:
    number = int(digits)
    if not number:
        return None
    if len(digits) == 4:
        return Release(date(number, 1, 1), Precision.YEAR)
    if len(digits) == 5:
        return Release(SPREADSHEET_EPOCH + timedelta(number))
    if re.fullmatch(r"(19|20)\d\d[01]\d[0-3]\d", digits):
        return Release(date.fromisoformat(digits))
    # Before March 1973 there are too few digits to tell seconds by, except those of a midnight.
    if abs(number) < 10**8 and number % SECONDS_A_DAY:
        raise ValueError(digits)
    seconds = number // 1000 if abs(number) >= 10**10 else number
    return Release(date(1970, 1, 1) + timedelta(seconds // SECONDS_A_DAY))


_SEASON = "early|mid|late|spring|summer|fall|autumn|winter|holiday"
_FORMS: dict[str, Callable[[re.Match[str]], Release | None]] = {
    r"(\d+|-\d{6,})(?:[.,]0+)?": lambda m: _from_number(m[1]),
    r"(\d{8})t\d{6}z?": lambda m: _from_number(m[1]),
    r"([12])[,.' ](\d{3})": lambda m: _from_number(m[1] + m[2]),
    rf"(?:{_SEASON})[ -](\d{{4}})": lambda m: _from_number(m[1]),
    r"(\d{4})-00-00": lambda m: _from_number(m[1]),
    r"(\d{4})[./-](\d\d?)(?:-00)?": lambda m: _month(m[1], m[2]),
    r"(\d\d?)[./-](\d{4})": lambda m: _month(m[2], m[1]),
    r"[qt]([1-4])[ ,/-]*(\d{4})": lambda m: _quarter(m[2], m[1]),
    r"(\d{4})[ /-]*[qt]([1-4])": lambda m: _quarter(m[1], m[2]),
    r"([a-z]{3})-(\d\d)": lambda m: _in_words(f"{m[1]} {_year(m[2])}"),
    r"(\d{4})[./年-](\d\d?)[./月-](\d\d?)(?:\D.*)?": lambda m: Release(date(*map(int, m.groups()))),
}


def _read(text: str, day_first: bool) -> Release | None:
    if found := _NUMERIC.fullmatch(text):
        day, month = (found[1], found[2]) if day_first else (found[2], found[1])
        return Release(date(_year(found[3]), int(month), int(day)))
    for form, build in _FORMS.items():
        if found := re.fullmatch(form, text):
            return build(found)
    return _in_words(text)


def _in_words(text: str) -> Release:
    """Parse with two different defaults: what differs between the results was not written."""
    if not re.search("[a-z]{3}", text):
        raise ValueError(text)
    text = re.sub(r"\.(?!\d)", " ", text)
    one, other = (
        parser.parse(text, default=datetime(year, part, part, tzinfo=UTC), ignoretz=True).date()
        for year, part in [(2000, 1), (2004, 3)]
    )
    if (one.year, one.month) != (other.year, other.month):
        raise ValueError(text)
    return Release(one, Precision.DAY if one.day == other.day else Precision.MONTH)
