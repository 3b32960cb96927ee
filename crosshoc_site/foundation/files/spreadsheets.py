"""Writing CSV and XLSX in which text stays text, whatever it starts with."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from io import TextIOWrapper
from tempfile import TemporaryFile
from typing import IO, Any

from django.http import FileResponse

MAX_CELL_LENGTH = 32767

_GUARD = "'"
# What a spreadsheet would take for a formula, and what the guard itself could be mistaken for.
_NEEDS_GUARD = re.compile(r"'*[=+\-@\t\r]")
# XML has no place for these, so XLSX spells them as _x0001_, and the like of that too.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

Rows = Iterable[Sequence[Any]]


def guarded(text: str) -> str:
    return _GUARD + text if _NEEDS_GUARD.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith(_GUARD) and _NEEDS_GUARD.match(text) else text


def write_csv(file: IO[bytes], rows: Rows) -> None:
    # Excel takes a file without the byte order mark for Windows-1252.
    text = TextIOWrapper(file, encoding="utf-8-sig", newline="")
    csv.writer(text).writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    text.detach()


def write_xlsx(file: IO[bytes], rows: Rows, title: str) -> None:
    """The first row is the header, and stays in view."""
    # A quarter of a second, which no other process of the site should have to spend.
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "B2"
    sheet.column_dimensions["A"].width = 44
    sheet.sheet_format.defaultColWidth = 18
    for row in rows:
        sheet.append([_text_cell(sheet, cell) if isinstance(cell, str) else cell for cell in row])
    book.save(file)


def _text_cell(sheet: Any, text: str) -> Any:
    from openpyxl.cell import WriteOnlyCell

    text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    if not text.startswith(("=", "+", "-", "@", "#")):
        return text or None
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    # Keeps it text when somebody edits the cell, too.
    cell.quotePrefix = True
    return cell


def download(name: str, write: Callable[[IO[bytes]], object]) -> FileResponse:
    # The response closes it.
    file = TemporaryFile()  # noqa: SIM115
    write(file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=name)
