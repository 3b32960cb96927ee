"""Telling what kind of file this is by its content, whatever it is called."""

import codecs
import re

from catalog.importing import delimited, records, workbook
from catalog.importing.report import Refused, Report
from catalog.importing.tables import RateHeader, Table

_ZIP = b"PK\x03\x04"
_OLD_OR_LOCKED_EXCEL = b"\xd0\xcf\x11\xe0"
_NOT_TEXT = (b"%PDF", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff")
_JSON = re.compile(r'(?:\s*(?://|```).*\n){0,20}\s*(\[\s*[{\[\]"]|\{\s*["}])')


def read_table(data: bytes, rate: RateHeader, sheet: str, report: Report) -> Table:
    if data.startswith(_ZIP):
        return workbook.read_table(data, rate, sheet, report)
    if data.startswith(_OLD_OR_LOCKED_EXCEL):
        raise Refused("This is an old Excel file, or has a password. Save it as a plain XLSX.")
    if data.startswith(_NOT_TEXT):
        raise Refused("This is not a text file or a workbook. Save the list as CSV, XLSX or JSON.")
    text = _decode(data)
    reader = records if _JSON.match(text) else delimited
    table: Table = reader.read_table(text, rate, report)
    return table


def _decode(data: bytes) -> str:
    start = data[:2000]
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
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
