"""Reading CSV and TSV, whatever the encoding, the delimiter, and the rows above the header."""

import codecs
import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from catalog.importing.report import Problem, Refused, Report

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
ROWS_SEARCHED_FOR_HEADER = 30
MAX_CELL_CHARACTERS = 2**24

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff")
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|average):?")
_JSON = re.compile(r'\s*(\[\s*[{\]]|\{\s*")')


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    cells: list[str]
    has_stray_quote: bool = False


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[Line]


def read_table(data: bytes, rate_header: Callable[[list[str]], int], report: Report) -> Table:
    """`rate_header` says how much a row looks like a header; 0 is not at all."""
    text = _decode(data)
    if _JSON.match(text):
        raise Refused("This is JSON. Only CSV and TSV files can be imported.")
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    lines = _LINE.findall(text)
    delimiter, header = _find_header(lines, rate_header)
    report.notes.append(f"The header is line {header.number}, split at {DELIMITERS[delimiter]}.")
    rows = [
        row
        for row in _rows(lines, delimiter)
        if row.number > header.number and row.cells != header.cells
    ]
    report.rows = len(rows)
    # Taken out now, or its sums would sway the judging of each column's scale.
    while rows and _is_footer(rows[-1], header):
        report.skip(rows.pop().number, "this is the table's footer")
    return Table(header.cells, [row for row in rows if _is_sound(row, header, report)])


def _decode(data: bytes) -> str:
    start = data[:2000]
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if data.startswith(_NOT_TEXT):
        raise Refused("This is not a text file. Save the list as CSV, and import that.")
    if start.count(0) > len(start) / 4:
        is_little_endian = start[1::2].count(0) > start[::2].count(0)
        return data.decode("utf-16-le" if is_little_endian else "utf-16-be", errors="replace")
    return "".join(map(_decode_line, data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)))


def _decode_line(line: bytes) -> str:
    """Files pasted together from several sources can change encoding from line to line."""
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")


def _rows(lines: list[str], delimiter: str) -> Iterator[Line]:
    """Yield each row that holds something. A quote left open spoils only its own line."""
    done = 0
    while done < len(lines):
        offset = done
        rest = (lines[index] for index in range(offset, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                if any(cell.strip() for cell in cells):
                    yield Line(done + 1, cells)
                done = offset + reader.line_num
        except csv.Error:
            yield _read_loosely(done + 1, lines[done], delimiter)
            done += 1


def _read_loosely(number: int, line: str, delimiter: str) -> Line:
    text = line.strip("\r\n")[:MAX_CELL_CHARACTERS]
    # Spaces after a closing quote are only padding.
    text = re.sub(f'" +(?={re.escape(delimiter)}|$)', '"', text)
    try:
        reader = csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True)
        return Line(number, next(reader))
    except csv.Error:
        return Line(number, text.split(delimiter), has_stray_quote=True)


def _find_header(lines: list[str], rate: Callable[[list[str]], int]) -> tuple[str, Line]:
    candidates = [
        (delimiter, row)
        for delimiter in DELIMITERS
        for row in islice(_rows(lines, delimiter), ROWS_SEARCHED_FOR_HEADER)
    ]
    if not candidates:
        raise Refused("The file is empty.")
    delimiter, header = max(
        candidates, key=lambda pair: (rate(pair[1].cells), -pair[1].number, len(pair[1].cells))
    )
    if not rate(header.cells):
        found = ", ".join(repr(cell[:30]) for cell in header.cells[:12])
        raise Refused(
            f"No column holds titles; line {header.number} has {found}. "
            "If this is a list of games, name the column with --map title=COLUMN."
        )
    return delimiter, header


def _is_footer(row: Line, header: Line) -> bool:
    filled = [cell.strip() for cell in row.cells if cell.strip()]
    if not filled or filled == ["```"]:
        return True
    return len(filled) < len(header.cells) and bool(_TOTAL.fullmatch(filled[0].lower()))


def _is_sound(row: Line, header: Line, report: Report) -> bool:
    if any(cell.strip() for cell in row.cells[len(header.cells) :]):
        cause = "a quote is left open" if row.has_stray_quote else "a value may need quotes"
        report.skip(row.number, f"{len(row.cells)} cells for {len(header.cells)} columns: {cause}")
        return False
    if row.has_stray_quote:
        report.problems.append(Problem(row.number, "a stray quote is kept as text"))
    return True
