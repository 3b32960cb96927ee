"""Reading XLSX, with each cell as the sheet shows it."""

import posixpath
import re
import warnings
import zlib
from collections.abc import Iterator
from datetime import date
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

from defusedxml.ElementTree import fromstring

from catalog.importing.report import ImportReport, Problem, Refused
from catalog.importing.tables import (
    Header,
    Hints,
    Line,
    Table,
    accept_header,
    likeliest_header,
    table_under,
)

MAX_UNPACKED_MB = 500

_UNREADABLE = (BadZipFile, EOFError, LookupError, OSError, SyntaxError, TypeError, ValueError)
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_LITERAL_IN_FORMAT = re.compile(r'\[.*?\]|".*?"|\\.')
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_NO_RESULT = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def read_table(data: bytes, hints: Hints, report: ImportReport) -> Table:
    # A quarter of a second, which no other process of the site should have to spend.
    from openpyxl import load_workbook

    report.unit = "Row"
    try:
        archive = ZipFile(BytesIO(data))
        _check_size(archive)
        # Its warnings are about styles and extensions, which say nothing of the values.
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(BytesIO(data), read_only=True, data_only=True)
            sheet, header = _choose_sheet(book.worksheets, hints, report)
            xml = archive.read(_sheet_parts(archive)[sheet.title])
            report.problems += _formulas_without_results(xml)
            lines = list(_lines(sheet, len(header.cells)))
            _fill_merged_cells(lines, xml)
            return table_under(header, lines, report)
    except (*_UNREADABLE, StopIteration, zlib.error) as error:
        raise Refused("This is no XLSX workbook, or a damaged one. Save it as XLSX.") from error


def _check_size(archive: ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
        raise Refused(f"This workbook unpacks to over {MAX_UNPACKED_MB} MB. Split it, or use CSV.")


def _sheet_parts(archive: ZipFile) -> dict[str, str]:
    """Each sheet's file. While it streams, openpyxl tells neither merged cells nor formulas."""
    book = next(part for _, kind, part in _links(archive, "") if kind.endswith("/officeDocument"))
    parts = {link_id: part for link_id, _, part in _links(archive, book)}
    return {
        sheet.attrib["name"]: parts[value]
        for sheet in fromstring(archive.read(book)).iterfind("{*}sheets/{*}sheet")
        for name, value in sheet.attrib.items()
        if name.endswith("}id") and value in parts
    }


def _links(archive: ZipFile, part: str) -> Iterator[tuple[str, str, str]]:
    """The id, the type and the target of each link from one file of the archive to another."""
    folder, name = posixpath.split(part)
    for link in fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels"))):
        target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"]))
        yield link.attrib["Id"], link.attrib["Type"], target.lstrip("/")


def _choose_sheet(sheets: list[Any], hints: Hints, report: ImportReport) -> tuple[Any, Line]:
    wanted = hints.sheet
    report.sheets = [sheet.title for sheet in sheets]
    headers: dict[Any, Header] = {
        sheet: header for sheet in sheets if (header := likeliest_header(_lines(sheet), hints))
    }
    allowed = [sheet for sheet in headers if wanted.lower() in ("", sheet.title.lower())]
    if wanted and not allowed:
        raise Refused(
            f"There is no sheet {wanted!r} with rows. There is: {', '.join(report.sheets)}."
        )
    chosen = max(
        allowed, key=lambda s: (headers[s].rating, s.sheet_state == "visible"), default=None
    )
    line = accept_header(headers.get(chosen), report)
    title = getattr(chosen, "title", "")
    report.notes.append(f"The sheet {title!r} is read, from row {line.number + 1}.")
    report.warnings += [
        f"The sheet {sheet.title!r} also looks like a list of games, and was not read. "
        "Import the file again with that sheet chosen."
        for sheet, other in headers.items()
        if other.rating and sheet is not chosen and not wanted
    ]
    return chosen, line


def _lines(sheet: Any, width: int | None = None) -> Iterator[Line]:
    # Some programs write a size that is too small, and the rest would be cut off.
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [_text(cell) for cell in row]
        if any(cell.strip() for cell in cells):
            # A remark beside the table shifts no column, as an extra cell in a CSV file would.
            yield Line(number, cells[:width])


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, date):
        return _date_as_shown(value, cell.number_format)
    if isinstance(value, int | float):
        return _number_as_shown(value, cell.number_format)
    return str(value)


def _number_as_shown(number: float, number_format: str) -> str:
    """A barcode's leading zeros and a key's hyphens are only in the format, such as 000-000."""
    if "%" in number_format:
        return f"{number * 100:.12g}%"
    text, mask = f"{number:.15g}", re.sub(r'["\\]', "", number_format.partition(";")[0])
    if not (text.isdigit() and re.fullmatch("0[0 -]*", mask)):
        return text
    digits = list(text.zfill(mask.count("0")))
    # Places are filled from the right, and the first takes what is left.
    rest = [digits.pop() if place == "0" else place for place in reversed(mask[1:])]
    return "".join([*digits, *reversed(rest)])


def _date_as_shown(day: date, number_format: str) -> str:
    """A cell that shows "Mar-24" holds 1 March, but knows only the month."""
    shown = _LITERAL_IN_FORMAT.sub("", number_format).lower()
    if "y" in shown and "d" not in shown:
        return f"{day:%Y-%m}" if "m" in shown else f"{day:%Y}"
    return f"{day:%Y-%m-%d}"


def _fill_merged_cells(lines: list[Line], sheet_xml: bytes) -> None:
    """A cell merged down several rows is stored in the first, and meant for them all."""
    from openpyxl.utils import column_index_from_string

    cells = {line.number: line.cells for line in lines}
    for letters, first, last in _MERGED.findall(sheet_xml):
        index = column_index_from_string(letters.decode()) - 1
        top = cells.get(int(first), [])[index : index + 1]
        for number in range(int(first) + 1, min(int(last), lines[-1].number) + 1) if top else []:
            if row := cells.get(number):
                row += [""] * (index + 1 - len(row))
                row[index] = top[0]


def _formulas_without_results(sheet_xml: bytes) -> Iterator[Problem]:
    for found in _NO_RESULT.finditer(sheet_xml):
        if b't="str"' not in found[0]:
            reason = "has a formula that was never worked out; open the file and save it again"
            yield Problem(int(found[2]), f"column {found[1].decode()} {reason}")
