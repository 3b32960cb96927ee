"""Reading CSV and TSV, whatever the delimiter, and the rows above the header."""

import csv
import re
from collections.abc import Iterator

from catalog.importing.report import Report
from catalog.importing.tables import (
    Hints,
    Line,
    Table,
    accept_header,
    likeliest_header,
    table_under,
)
from crosshoc_site.common.spreadsheets import unguarded

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
UNIT_SEPARATOR = "\x1f"
MAX_CELL_CHARACTERS = 2**24

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def read_table(text: str, hints: Hints, report: Report) -> Table:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    lines = _LINE.findall(text)
    headers = {
        delimiter: header
        for delimiter in DELIMITERS
        if (header := likeliest_header(_rows(lines, delimiter), hints))
    }
    delimiter = max(headers, key=lambda each: headers[each].likelihood, default=",")
    line = accept_header(headers.get(delimiter), report)
    if len(line.cells) == 1:
        # In a plain list of titles, a comma is part of the title.
        return table_under(line, _rows(lines, UNIT_SEPARATOR), report)
    start = f"The header is line {line.number}" if line.number else "There is no header"
    report.notes.append(f"{start}; cells are split at {DELIMITERS[delimiter]}.")
    return table_under(line, _rows(lines, delimiter), report)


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
                    yield Line(done + 1, [unguarded(cell) for cell in cells])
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
