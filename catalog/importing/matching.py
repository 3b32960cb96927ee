"""Setting a file's rows beside the games that the catalog already has."""

from collections import defaultdict
from itertools import product

from django.db.models import QuerySet

from catalog.importing.merging import Group, merge, studio_key
from catalog.importing.rows import Row
from catalog.models import Game, ImportedRow
from catalog.text import title_key
from crosshoc_site.common.batches import IDS_A_STATEMENT, batches


def group_rows(rows: list[Row], source: str) -> list[Group]:
    """Return one group for each game in the file, in the file's order."""
    units: dict[str, Group] = {}
    for row in rows:
        fingerprint = row.fingerprint(source)
        if fingerprint in units:
            units[fingerprint].absorb(Group.of(row))
        else:
            units[fingerprint] = Group.of(row)
    stored = _claim_known_rows(units)
    by_title = defaultdict(list)
    for unit in units.values():
        by_title[title_key(unit.rows[0].title)].append(unit)
    _add_stored_namesakes(by_title, stored, source)
    merged = {game for groups in by_title.values() for game in merge(groups)}
    games = [game for game in merged | set(stored.values()) if game.rows]
    for game in games:
        game.rows.sort(key=lambda row: row.line)
    return sorted(games, key=lambda game: game.rows[0].line)


def _claim_known_rows(units: dict[str, Group]) -> dict[int, Group]:
    """Take out the rows that an earlier import has seen, and give them to their games."""
    stored: dict[int, Group] = {}
    for fingerprints in batches(list(units), IDS_A_STATEMENT):
        known = ImportedRow.objects.filter(pk__in=fingerprints).values_list("pk", "game_id")
        for fingerprint, game_id in known:
            stored.setdefault(game_id, Group(game_id)).absorb(units.pop(fingerprint))
    return stored


def _add_stored_namesakes(
    by_title: dict[str, list[Group]], stored: dict[int, Group], source: str
) -> None:
    for keys in batches(list(by_title), IDS_A_STATEMENT):
        # A real game never becomes one of the demo's, whatever its title.
        games = Game.objects.filter(title_key__in=keys, is_sample=False).order_by("id")
        for game in _with_history(games):
            group = stored.setdefault(game.pk, Group(game.pk))
            group.absorb(_as_group(game, source))
            by_title[game.title_key].append(group)


def _with_history(games: QuerySet[Game]) -> QuerySet[Game]:
    wanted = games.only("title_key", "released_on")
    return wanted.prefetch_related("platforms", "developers", "imported_rows")


def _as_group(game: Game, source: str) -> Group:
    earlier_rows = game.imported_rows.all()
    platforms = [platform.slug for platform in game.platforms.all()]
    studios = [studio_key(developer.name) for developer in game.developers.all()]
    return Group(
        years=set(filter(None, [game.year, *(row.year for row in earlier_rows)])),
        credits=set(product(platforms, studios)),
        has_source_id=any(row.source == source for row in earlier_rows),
    )
