"""Keeping the games that staff have deleted from coming back with the next import."""

from collections import defaultdict

from catalog.importing.merging import MAX_YEARS_APART, Group
from catalog.importing.report import ImportReport
from catalog.importing.rows import Row
from catalog.models import DeletedGame, ImportedRow
from catalog.models.querying import GameQuerySet
from catalog.text import title_key
from crosshoc_site.foundation.database.batches import IDS_A_STATEMENT, batches
from crosshoc_site.foundation.database.bulk import insert_rows


def remember(games: GameQuerySet) -> None:
    """Call this before deleting them."""
    games = games.filter(is_sample=False)
    rows = ImportedRow.objects.filter(game__in=games).values_list("pk", flat=True)
    keys: list[tuple[str, int | None]] = [(f"row {fingerprint}", None) for fingerprint in rows]
    for game in games.only("uid", "title_key", "released_on"):
        keys += [(f"id {game.uid}", None), (f"title {game.title_key}", game.year)]
    insert_rows(DeletedGame, ["key", "year"], keys)


def without_deleted(groups: list[Group], source: str, report: ImportReport) -> list[Group]:
    if not DeletedGame.objects.exists():
        return groups
    keys = {row: _keys(row, source) for group in groups if not group.game_id for row in group.rows}
    years = defaultdict(list)
    for some in batches(list({key for each in keys.values() for key in each}), IDS_A_STATEMENT):
        for key, year in DeletedGame.objects.filter(key__in=some).values_list("key", "year"):
            years[key].append(year)

    def was_deleted(row: Row) -> bool:
        found = (year for key in keys[row] for year in years.get(key, []))
        return any(not (y and row.year) or abs(y - row.year) <= MAX_YEARS_APART for y in found)

    gone = {group for group in groups if not group.game_id and any(map(was_deleted, group.rows))}
    for row in (row for group in gone for row in group.rows):
        report.skip(row.line, f"staff have deleted {row.title!r}")
    if gone:
        report.warnings.append(
            f"Games that staff have deleted stay out: {len(gone):,}. To bring them back, add "
            "--restore-deleted, or tick that choice in the admin."
        )
    return [group for group in groups if group not in gone]


def _keys(row: Row, source: str) -> list[str]:
    return [f"row {row.fingerprint(source)}", f"id {row.id}", f"title {title_key(row.title)}"]
