"""Rows of text cells under a header: what every kind of file is read into."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

from catalog.importing import values
from catalog.importing.report import ImportReport, Problem, Refused
from catalog.text import search_key

ROWS_SEARCHED_FOR_HEADER = 30
NO_TABLE = "Save the list of games as CSV, XLSX, JSON or XML."

_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|average):?")

# Says how much a row looks like a header; 0 is not at all.
RateHeader = Callable[[list[str]], int]


@dataclass(frozen=True)
class Hints:
    """How to find the table in a file."""

    rate: RateHeader
    sheet: str = ""
    encoding: str = ""
    has_header: bool = True


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    cells: list[str]
    has_stray_quote: bool = False


@dataclass(frozen=True)
class Table:
    header_line: int
    header: list[str]
    rows: list[Line]


@dataclass(frozen=True)
class Header:
    line: Line
    rating: int

    @property
    def likelihood(self) -> tuple[int, int, int]:
        """With no name recognised, the first of the fullest rows is the best guess."""
        filled = sum(bool(cell.strip()) for cell in self.line.cells)
        if not self.rating:
            return 0, filled, -self.line.number
        return self.rating, -self.line.number, len(self.line.cells)


def likeliest_header(rows: Iterable[Line], hints: Hints) -> Header | None:
    first = list(islice(rows, ROWS_SEARCHED_FOR_HEADER))
    if not hints.has_header:
        first = [Line(0, [""] * len(row.cells)) for row in first[:1]]
    headers = (Header(row, hints.rate(named(row.cells))) for row in first)
    return max(headers, key=lambda header: header.likelihood, default=None)


def named(cells: list[str]) -> list[str]:
    """Give each column a name of its own, by which a curator can map it."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = values.line(cell) if search_key(cell) else f"column {number}"
        names[f"{name} (column {number})" if name in names else name] = None
    return list(names)


def accept_header(header: Header | None, report: ImportReport) -> Line:
    if header is None:
        raise Refused("The file is empty.")
    report.header = named(header.line.cells)
    return header.line


def table_under(header: Line, lines: Iterable[Line], report: ImportReport) -> Table:
    rows = [row for row in lines if row.number > header.number and row.cells != header.cells]
    report.rows += len(rows)
    # Taken out now, or its sums would sway the judging of each column's scale.
    while rows and _is_footer(rows[-1], header):
        report.skip(rows.pop().number, "this is the table's footer")
    return Table(
        header.number, named(header.cells), [row for row in rows if _is_sound(row, header, report)]
    )


def _is_footer(row: Line, header: Line) -> bool:
    filled = [cell.strip() for cell in row.cells if cell.strip()]
    if not filled or filled == ["```"]:
        return True
    return len(filled) < len(header.cells) and bool(_TOTAL.fullmatch(filled[0].lower()))


def _is_sound(row: Line, header: Line, report: ImportReport) -> bool:
    if any(cell.strip() for cell in row.cells[len(header.cells) :]):
        cause = "a quote is left open" if row.has_stray_quote else "a value may need quotes"
        report.skip(row.number, f"{len(row.cells)} cells for {len(header.cells)} columns: {cause}")
        return False
    if row.has_stray_quote:
        report.problems.append(Problem(row.number, "a stray quote is kept as text"))
    return True
