"""Reading CSV and TSV, whatever the delimiter, and the rows above the header."""

import csv
import re
from collections.abc import Iterator

from catalog.importing.report import ImportReport, Refused
from catalog.importing.tables import (
    NO_TABLE,
    Hints,
    Line,
    Table,
    accept_header,
    likeliest_header,
    table_under,
)
from crosshoc_site.foundation.files.spreadsheets import unguarded

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
UNIT_SEPARATOR = "\x1f"
MAX_CELL_CHARACTERS = 2**24

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_NO_TITLE = re.compile(
    r"""\s*(
        (-|\*|\#+)\s.*                  # an item or a heading, in YAML or Markdown
        | [a-z_"][\w"-]*\s*[:=](\s.*)?  # a key and its value
        | <.*> | .*[{};]                # markup or code
        | (\S+\s+){6,}\S+[.:]           # a sentence
        | (\S+\s+){12}.*                # a line of a paragraph
    )""",
    re.VERBOSE,
)
# The line under the header of a table in Markdown.
_RULE = re.compile(r"\s*:?-+:?\s*|\s*")


def read_table(text: str, hints: Hints, report: ImportReport) -> Table:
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
        return _titles_only(table_under(line, _rows(lines, UNIT_SEPARATOR), report))
    start = f"The header is line {line.number}" if line.number else "There is no header"
    report.notes.append(f"{start}; cells are split at {DELIMITERS[delimiter]}.")
    rows = _rows(lines, delimiter)
    if delimiter == "|":
        rows = (row for row in rows if not all(map(_RULE.fullmatch, row.cells)))
    return table_under(line, rows, report)


def _titles_only(table: Table) -> Table:
    """Any text reads as one column, and a line that says "games" as its header."""
    odd = [row for row in table.rows if _NO_TITLE.fullmatch(row.cells[0][:300].strip())]
    if odd and 2 * len(odd) >= len(table.rows):
        example = f"line {odd[0].number} is {odd[0].cells[0].strip()[:60]!r}"
        raise Refused(f"This is neither a table nor a list of titles: {example}. {NO_TABLE}")
    return table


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
