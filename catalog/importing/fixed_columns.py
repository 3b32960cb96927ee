"""Reads a sheet whose few columns are known by name, such as one of keys or of past leases."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from catalog.importing import columns
from catalog.importing.files import read_table
from catalog.importing.report import ImportReport
from catalog.importing.tables import Hints, Table
from catalog.text import search_key

# For the columns that say which game a row is about.
GAME_NAMES = {
    "title": columns.NAMES["title"] + ", product, product name",
    "year": "year, release year, year of release, annee, jahr, ano",
}
_YEAR = re.compile(r"[12]\d{3}")


@dataclass(frozen=True)
class Sheet:
    table: Table
    fields: list[str]
    # The index of each field that the header has.
    places: dict[str, int]

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each line's number, and its cell for every field."""
        empty = dict.fromkeys(self.fields, "")
        for line in self.table.rows:
            cells = {field: "".join(line.cells[at : at + 1]) for field, at in self.places.items()}
            yield line.number, empty | cells


def read_sheet(
    data: bytes, names: dict[str, str], sheet: str, encoding: str, report: ImportReport
) -> Sheet:
    """`names` has each field's headings, with commas between them and the likeliest first."""
    fields = {search_key(name): field for field, each in names.items() for name in each.split(",")}

    def places(header: list[str]) -> dict[str, int]:
        indexes = {search_key(name): index for index, name in reversed(list(enumerate(header)))}
        return {field: indexes[key] for key, field in reversed(fields.items()) if key in indexes}

    table = read_table(data, Hints(lambda header: len(places(header)), sheet, encoding), report)
    return Sheet(table, list(names), places(table.header))


def year_in(cell: str) -> int | None:
    return int(found[0]) if (found := _YEAR.search(cell)) else None
