"""Finds the stored games that a file's rows may be about, by their ids and titles."""

from collections import defaultdict
from itertools import product
from uuid import UUID

from django.db.models import QuerySet
from rapidfuzz import fuzz

from catalog.importing import own_files
from catalog.importing.merging import Group, merge
from catalog.importing.report import Refused
from catalog.importing.rows import Row
from catalog.labels import links_of
from catalog.models import FormerGame, Game, ImportedRow
from catalog.text import studio_key, title_key
from catalog.usual_platforms import platform_key
from crosshoc_site.foundation.database.batches import IDS_A_STATEMENT, batches

KEYS_A_STATEMENT = 5000
SAME_TITLE_PERCENT = 60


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
    if source == own_files.SOURCE:
        _claim_own_rows(units, stored)
    else:
        _check_ids_mean_the_same(stored, source)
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
    for fingerprints in batches(list(units), KEYS_A_STATEMENT):
        known = ImportedRow.objects.filter(pk__among=fingerprints).values_list("pk", "game_id")
        for fingerprint, game_id in known:
            stored.setdefault(game_id, Group(game_id)).absorb(units.pop(fingerprint))
    return stored


def _check_ids_mean_the_same(stored: dict[int, Group], source: str) -> None:
    """Two people's "games.csv" both have a game 7, and one must not replace the other."""
    rows = {game_id: group.rows[0] for game_id, group in stored.items() if group.rows[0].id}
    games = Game.objects.filter(pk__among=list(rows)).only("title", "released_on", "edited_fields")
    compared = (
        [(g, rows[g.pk]) for g in games.iterator() if "title" not in g.edited_fields]
        if rows
        else []
    )
    unlike = [
        (game, row)
        for game, row in compared
        if fuzz.partial_ratio(title_key(game.title), title_key(row.title)) < SAME_TITLE_PERCENT
    ]
    if 2 * len(unlike) > len(compared) and (
        len(unlike) > 1 or unlike[0][0].year != unlike[0][1].year
    ):
        game, row = unlike[0]
        raise Refused(
            f"The source {source!r} has used these ids for other games: {row.id} was "
            f"{game.title!r}, and is {row.title!r} here. Give this file a source of its own.",
            flags="That is --source NAME.",
        )


def _claim_own_rows(units: dict[str, Group], stored: dict[int, Group]) -> None:
    """Take out the rows that were exported from games that are here, or were merged here."""
    by_uid = {UUID(unit.rows[0].id): key for key, unit in units.items() if unit.rows[0].id}
    for uids in batches(list(by_uid), IDS_A_STATEMENT):
        present = Game.objects.filter(uid__in=uids).values_list("uid", "id")
        former = FormerGame.objects.filter(uid__in=uids).values_list("uid", "game_id")
        for uid, game_id in [*present, *former]:
            stored.setdefault(game_id, Group(game_id)).absorb(units.pop(by_uid[uid]))


def _add_stored_namesakes(
    by_title: dict[str, list[Group]], stored: dict[int, Group], source: str
) -> None:
    for keys in batches(list(by_title), KEYS_A_STATEMENT):
        # A real game never becomes one of the demo's, whatever its title.
        games = Game.objects.filter(title_key__among=keys, is_sample=False).order_by("id")
        for key, group in _as_groups(games, source):
            known = stored.setdefault(group.game_id or 0, Group(group.game_id))
            known.absorb(group)
            by_title[key].append(known)


def _as_groups(games: QuerySet[Game], source: str) -> list[tuple[str, Group]]:
    facts = list(games.values_list("id", "title_key", "released_on", "credits"))
    if not facts:
        return []
    platforms = links_of("platforms", [pk for pk, *_ in facts], "slug")
    groups = {
        pk: Group(
            pk,
            years={released.year} if released else set(),
            credits=set(
                product(map(platform_key, platforms[pk]), map(studio_key, studios.splitlines()))
            ),
        )
        for pk, _, released, studios in facts
    }
    earlier_rows = ImportedRow.objects.filter(game__id__among=list(groups))
    for game_id, row_source, year in earlier_rows.values_list("game_id", "source", "year"):
        groups[game_id].years |= {year} if year else set()
        groups[game_id].has_source_id |= row_source == source
    return [(key, groups[pk]) for pk, key, *_ in facts]
