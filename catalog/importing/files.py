"""Telling what kind of file this is by its content, whatever it is called."""

import codecs
import re

from catalog.importing import delimited, records, workbook
from catalog.importing.report import Refused, Report
from catalog.importing.tables import Hints, Table

_ZIP = b"PK\x03\x04"
_OLD_OR_LOCKED_EXCEL = b"\xd0\xcf\x11\xe0"
_NOT_TEXT = (b"%PDF", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff")
_WORD_BEYOND_ASCII = re.compile(r"\w{0,12}[^\x00-\x7f][^,;\t\r\n]{0,20}")
_JSON = re.compile(r'(?:\s*(?://|```).*\n){0,20}\s*(\[\s*[{\[\]"]|\{\s*["}])')


def read_table(data: bytes, hints: Hints, report: Report) -> Table:
    if data.startswith(_ZIP):
        return workbook.read_table(data, hints, report)
    if data.startswith(_OLD_OR_LOCKED_EXCEL):
        raise Refused("This is an old Excel file, or has a password. Save it as a plain XLSX.")
    if data.startswith(_NOT_TEXT):
        raise Refused("This is not a text file or a workbook. Save the list as CSV, XLSX or JSON.")
    text = _decode_as(data, hints.encoding) if hints.encoding else _decode(data, report)
    reader = records if _JSON.match(text) else delimited
    table: Table = reader.read_table(text, hints, report)
    return table


def _decode_as(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError as error:
        raise Refused(f"There is no encoding called {encoding!r}.") from error
    except UnicodeError as error:
        raise Refused(f"This file is not in {encoding}.") from error


def _decode(data: bytes, report: Report) -> str:
    start = data[:2000]
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if start.count(0) > len(start) / 4:
        is_little_endian = start[1::2].count(0) > start[::2].count(0)
        return data.decode("utf-16-le" if is_little_endian else "utf-16-be", errors="replace")
    # Files pasted together from several sources can change encoding from line to line.
    lines, guessed = [], []
    for line in data.splitlines(keepends=True):
        try:
            lines.append(line.decode().removeprefix("\ufeff"))
        except UnicodeDecodeError:
            lines.append(line.decode("cp1252", errors="replace"))
            guessed.append(lines[-1])
    if guessed and (example := _WORD_BEYOND_ASCII.search(guessed[0])):
        report.warnings.append(
            f"Some text is not UTF-8, and is read as Windows-1252, such as {example[0]!r}. "
            "If that looks wrong, name the file's encoding."
        )
    return "".join(lines)
