"""Telling a new version of a list from another list whose file has the same name."""

import re
from collections import Counter
from typing import NamedTuple

from catalog.importing.changes import said_by
from catalog.importing.matching import group_rows
from catalog.importing.merging import Group
from catalog.importing.report import ImportReport, Refused
from catalog.importing.rows import Row
from catalog.models import Game, ImportedRow

# Any two lists agree on a game's year and studio, but seldom on these.
SELDOM_REWRITTEN = ("description", "tagline", "imported_score")
# A source may move all its pictures at once.
OWN_TO_A_LIST = (*SELDOM_REWRITTEN, "cover_url")
GAMES_COMPARED = 500
MAX_NAME_LENGTH = 90


class Likeness(NamedTuple):
    shared: int
    is_same_list: bool


def source_for(rows: list[Row], name: str, report: ImportReport) -> tuple[str, list[Group]]:
    """Return the source of a file of this name, and the file's games as that source has them."""
    namesakes = _namesakes(name)
    # Only rows with ids are grouped differently from one source to the next.
    common = None if any(row.id for row in rows) else group_rows(rows, name)
    likeness = {source: _likeness(rows, source, common) for source in namesakes}
    closest = sorted(namesakes, key=lambda source: -likeness[source].shared)
    source = next((each for each in closest if likeness[each].is_same_list), "")
    if not source:
        source = _free_name(name, namesakes)
        if closest and likeness[closest[0]].shared:
            report.warnings.append(
                f"This file differs too much from the list {closest[0]!r} to be taken as a new "
                f"version, so it only fills that list's gaps. If it is one, give {closest[0]!r} "
                "as its source."
            )
    return source, common or group_rows(rows, source)


def _namesakes(name: str) -> list[str]:
    """Such as "games", "games-list-2" and "games-list-3"."""
    start = name[:MAX_NAME_LENGTH]
    with_games = Game.objects.filter(imported_from__startswith=start).values_list("imported_from")
    with_ids = ImportedRow.objects.filter(source__startswith=start).values_list("source")
    numbered = re.compile(rf"{re.escape(start)}-list-\d+")
    found = (source for (source,) in with_games.union(with_ids))
    return sorted(source for source in found if source == name or numbered.fullmatch(source))


def _free_name(name: str, taken: list[str]) -> str:
    numbered = (f"{name[:MAX_NAME_LENGTH]}-list-{n}" for n in range(2, len(taken) + 2))
    return next(each for each in (name, *numbered) if each not in taken)


def _likeness(rows: list[Row], source: str, groups: list[Group] | None) -> Likeness:
    try:
        groups = groups or group_rows(rows, source)
    except Refused:
        # Its ids are those of other games.
        return Likeness(0, False)
    numbered = set(ImportedRow.objects.filter(source=source).values_list("game_id", flat=True))
    listed = numbered.union(Game.objects.filter(imported_from=source).values_list("pk", flat=True))
    shared = {group.game_id: group.rows for group in groups if group.game_id in listed}
    compared = list(shared)[:: len(shared) // GAMES_COMPARED + 1]
    agreements = Counter(("id", True) for pk in compared if pk in numbered and shared[pk][0].id)
    for game in Game.objects.filter(pk__in=compared, imported_from=source):
        agreements.update(_agreements(game, shared[game.pk]))
    if any(agreements[name, False] > max(agreements[name, True], 1) for name in SELDOM_REWRITTEN):
        # Two lists may well have their scores from one place, and descriptions of their own.
        return Likeness(len(shared), False)
    same = sum(count for (_, agrees), count in agreements.items() if agrees)
    other = agreements.total() - same
    is_mostly_new = sum(not group.game_id for group in groups) > len(shared)
    are_much_the_same = 2 * len(shared) > len(listed) and not (other and is_mostly_new)
    return Likeness(len(shared), same > other or (are_much_the_same and other <= max(same, 1)))


def _agreements(game: Game, rows: list[Row]) -> list[tuple[str, bool]]:
    said = said_by(rows)
    return [
        (name, said[name] == getattr(game, name))
        for name in OWN_TO_A_LIST
        if said.get(name) and getattr(game, name) and name not in game.edited_fields
    ]
