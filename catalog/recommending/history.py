"""Reads a shop's earlier records of who had which game. The members' names are not kept."""

from collections import defaultdict
from dataclasses import dataclass

from django.db import transaction

from catalog import services
from catalog.importing import values
from catalog.importing.fixed_columns import GAME_NAMES, read_sheet, year_in
from catalog.importing.namesakes import Namesakes
from catalog.importing.report import BadCell, ImportReport, Problem, Refused
from catalog.models import PastLibrary
from catalog.text import fold

NAMES = {
    # Beside a member, "name" is as likely to be theirs, and "year" that of the lease.
    "title": "title, game, game title, game name, " + GAME_NAMES["title"],
    "year": "release year, year of release",
    "member": "member id, customer id, user id, member, customer, user, username, email, "
    "borrower, patron, client, player, membre, mitglied, kunde, cliente",
}
NO_HEADER = "The sheet needs a header with a “member” and a “title” column."


@dataclass(frozen=True)
class History:
    libraries: list[list[int]]
    # A title that fits no game is one problem, at its first line.
    report: ImportReport


def read_history(data: bytes, *, sheet: str = "", encoding: str = "") -> History:
    report, libraries = ImportReport(), defaultdict(set)
    rows = _rows_by_game(data, sheet, encoding, report)
    namesakes = Namesakes(title for title, _ in rows)
    for (title, year), (line, members) in rows.items():
        try:
            game = namesakes.find(title, year)
        except BadCell as problem:
            report.problems.append(Problem(line, f"{problem}; its rows are skipped"))
            report.skipped += len(members)
            continue
        for member in members:
            libraries[member].add(game.pk)
    report.problems.sort()
    # Sorted, so that not even a library's place in the file says whose it was.
    return History(sorted(map(sorted, libraries.values())), report)


def _rows_by_game(
    data: bytes, sheet: str, encoding: str, report: ImportReport
) -> dict[tuple[str, int | None], tuple[int, list[str]]]:
    """For each title and year, its first line and its members."""
    table = read_sheet(data, NAMES, sheet, encoding, report)
    if not {"member", "title"} <= table.places.keys():
        raise Refused(NO_HEADER)
    found: dict[tuple[str, int | None], tuple[int, list[str]]] = {}
    for line, cells in table.rows():
        member, title = fold(values.scalar(cells["member"])), values.line(cells["title"])
        if member and title:
            found.setdefault((title, year_in(cells["year"])), (line, []))[1].append(member)
        else:
            report.skip(line, f"there is no {'title' if member else 'member'}")
    return found


@transaction.atomic
def replace_history(history: History) -> int:
    """Return how many libraries there were. With no names, a file cannot be added to another."""
    # Its lock makes two imports take turns.
    services.catalog_changed()
    replaced, _ = PastLibrary.objects.all().delete()
    rows = (PastLibrary(game_ids=game_ids) for game_ids in history.libraries)
    PastLibrary.objects.bulk_create(rows, batch_size=5000)
    return replaced
