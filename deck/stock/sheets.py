"""Reads a sheet of stock into rows, with the catalog's readers. No problem ever quotes a key."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from catalog.importing import columns, values
from catalog.importing.files import read_table
from catalog.importing.report import ImportReport, Refused
from catalog.importing.tables import Hints, Table
from catalog.text import search_key
from deck.models import Offer
from deck.stock.units import MAX_TEXT_LENGTH

NAMES = {
    "title": columns.NAMES["title"] + ", product, product name",
    "platform": columns.NAMES["platforms"],
    "year": "year, release year, year of release, annee, jahr, ano",
    "key": "key, keys, game key, product key, cd key, steam key, licence key, license key, "
    "activation key, activation code, code, serial, serial number, cle, schlussel, clave",
    "login": "login, username, user name, account, email, identifiant, benutzername, usuario",
    "password": "password, mot de passe, passwort, contrasena",
    "label": "barcode, label, copy, inventory number, asset tag",
    "kind": "kind, backed by",
}
_FIELDS = {search_key(name): field for field, names in NAMES.items() for name in names.split(",")}
_KINDS = {"key": "key", "account": "account", "copy": "copy", "physical": "copy", "disc": "copy"}
_KINDS |= {search_key(label): kind for kind, label in Offer.Kind.choices[:3]}
# What a spreadsheet makes of a long number, whose last digits are then lost.
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d\d", re.IGNORECASE)
_YEAR = re.compile(r"[12]\d{3}")
NO_HEADER = (
    "The sheet needs a header with a “title” column, and a “key”, a “barcode”, or a “login” and "
    "a “password” column. It may also have “platform”, “year” and “kind”."
)


@dataclass(frozen=True, repr=False)
class Row:
    line: int
    title: str
    year: int | None
    platform: str
    kind: str
    text: str
    # Whether the sheet says so, where otherwise the offer's own kind is taken.
    is_kind_given: bool


def read_rows(data: bytes, sheet: str, encoding: str, report: ImportReport) -> list[Row]:
    table = read_table(data, Hints(_rate, sheet, encoding), report)
    places = _places(table.header)
    if "title" not in places or not places.keys() & {"key", "login", "label"}:
        raise Refused(NO_HEADER)
    return list(_rows(table, places, report))


def _places(header: list[str]) -> dict[str, int]:
    """Of two columns for one field, the one with the likelier name."""
    indexes = {search_key(name): index for index, name in reversed(list(enumerate(header)))}
    return {field: indexes[key] for key, field in reversed(_FIELDS.items()) if key in indexes}


def _rate(header: list[str]) -> int:
    return len(_places(header))


def _rows(table: Table, places: dict[str, int], report: ImportReport) -> Iterator[Row]:
    for line in table.rows:
        cells = dict.fromkeys(NAMES, "")
        cells |= {field: "".join(line.cells[index : index + 1]) for field, index in places.items()}
        kind, text = _unit_in(cells)
        named = values.scalar(cells["kind"])
        if problem := _problem_with(title := values.line(cells["title"]), text, named):
            report.skip(line.number, problem)
            continue
        year = _YEAR.search(cells["year"])
        platform, kind = values.scalar(cells["platform"]), _KINDS.get(search_key(named), kind)
        is_given = bool(named) or kind != Offer.Kind.KEY
        yield Row(
            line.number, title, int(year[0]) if year else None, platform, kind, text, is_given
        )


def _unit_in(cells: dict[str, str]) -> tuple[str, str]:
    """A password is taken as it is written, since "&amp;" could be part of one."""
    if key := values.scalar(cells["key"]):
        return Offer.Kind.KEY, key
    if (login := values.scalar(cells["login"])) and (password := cells["password"].strip()):
        return Offer.Kind.ACCOUNT, f"{login}\n{password}"
    return Offer.Kind.COPY, values.scalar(cells["label"])


def _problem_with(title: str, text: str, kind: str) -> str:
    checks = [
        (not title, "there is no title"),
        (not text, "there is no key, barcode, or login with its password"),
        (len(text) > MAX_TEXT_LENGTH, f"the key has over {MAX_TEXT_LENGTH:,} characters"),
        (_ROUNDED.fullmatch(text), "a spreadsheet has rounded the key; format its column as text"),
        (kind and search_key(kind) not in _KINDS, "the kind is not key, account or copy"),
    ]
    return next((problem for applies, problem in checks if applies), "")
