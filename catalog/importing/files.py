"""Telling what kind of file this is by its content, whatever it is called."""

import re

from catalog.importing import delimited, markup, records, workbook
from catalog.importing.encodings import text_of
from catalog.importing.report import ImportReport, Refused
from catalog.importing.tables import NO_TABLE, Hints, Table

_ZIP = b"PK\x03\x04"
_OLD_OR_LOCKED_EXCEL = b"\xd0\xcf\x11\xe0"
_NOT_TEXT = (b"%PDF", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff")
_XML = re.compile(r"\s*<(\?xml|!|[^<>,;]*>\s*<)")
_JSON = re.compile(r'(?:\s*(?://|```).*\n){0,20}\s*(\[\s*[{\[\]"]|\{\s*["}])')


def read_table(data: bytes, hints: Hints, report: ImportReport) -> Table:
    if data.startswith(_ZIP):
        return workbook.read_table(data, hints, report)
    if data.startswith(_OLD_OR_LOCKED_EXCEL):
        raise Refused("This is an old Excel file, or has a password. Save it as a plain XLSX.")
    if data.startswith(_NOT_TEXT):
        raise Refused(f"This is not a text file or a workbook. {NO_TABLE}")
    text = text_of(data, hints.encoding, report)
    reader = records if _JSON.match(text) else markup if _XML.match(text) else delimited
    table: Table = reader.read_table(text, hints, report)
    return table
