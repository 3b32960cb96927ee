"""Writing planned changes, a few statements for a whole batch.

`prepare` does the slow part and needs no transaction, so `store` holds its locks only briefly.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from catalog import derived, services
from catalog.importing.changes import Change
from catalog.importing.own_files import SCENE_PREFIX, SOURCE
from catalog.importing.stored import LABEL_FIELDS
from catalog.labels import Named, find_or_create_named
from catalog.models import Game, GameGenre, ImportedChange, ImportedRow, Screenshot
from catalog.models.attachments import LAST_POSITION
from catalog.models.fields import parse_keys
from catalog.price_list import PriceList
from catalog.search.spelling import remember_words
from catalog.text import slug_of
from crosshoc_site.foundation.database import bulk


@dataclass(slots=True)
class Prepared:
    change: Change
    labels: dict[str, set[Named]]
    first_genre_position: int

    @property
    def game(self) -> Game:
        return self.change.game


def prepare(changes: list[Change]) -> list[Prepared]:
    """Labels and words are added here already. Should the rest fail, they do no harm."""
    known = {
        name: find_or_create_named(
            getattr(Game, name).rel.model, (each for c in changes for each in c.labels[name])
        )
        for name in LABEL_FIELDS
    }
    prepared = [_derive(change, known) for change in changes]
    remember_words(change.game for change in changes)
    return prepared


def _derive(change: Change, known: dict[str, dict[str, Named]]) -> Prepared:
    game = change.game
    present = [] if "genres" in change.removed else game.genre_ids
    added = {name: {known[name][slug_of(each)] for each in change.labels[name]} for name in known}
    derived.file_under(
        game,
        parse_keys(game.platform_keys) + [label.id for label in added["platforms"]],
        parse_keys(game.tag_keys) + [label.id for label in added["tags"]],
        game.studio_names + [label.name for label in added["developers"]],
    )
    derived.derive(game, [*present, *change.genre_ids])
    return Prepared(change, added, LAST_POSITION + len(present) if present else 0)


def store(prepared: list[Prepared]) -> None:
    if not prepared:
        return
    _store_games([each.change for each in prepared])
    shortened = [each.change for each in prepared if each.change.removed]
    for change in shortened:
        for name, ids in change.removed.items():
            if name == "screenshots":
                change.game.screenshots.filter(image="").delete()
            else:
                getattr(change.game, name).remove(*ids)
    genre_links = [
        (each.game.pk, genre_id, position)
        for each in prepared
        for position, genre_id in enumerate(each.change.genre_ids, each.first_genre_position)
    ]
    bulk.insert_rows(GameGenre, ["game", "genre", "position"], genre_links)
    for name in LABEL_FIELDS:
        relation: Any = getattr(Game, name)
        links = [(each.game.pk, label.id) for each in prepared for label in each.labels[name]]
        bulk.insert_rows(relation.through, ["game", relation.field.m2m_reverse_field_name()], links)
    add_screenshots({each.game.pk: each.change.screenshots for each in prepared})
    if shortened:
        services.refresh_games([change.game for change in shortened])
    services.catalog_changed([each.game.pk for each in prepared])


def add_screenshots(by_game: Mapping[int, Sequence[str]]) -> None:
    rows = [
        (game_id, position, "", *_address_and_scene(shown))
        for game_id, screenshots in by_game.items()
        for position, shown in enumerate(screenshots)
    ]
    bulk.insert_rows(Screenshot, ["game", "position", "image", "url", "scene"], rows)


def _address_and_scene(shown: str) -> tuple[str, str]:
    return ("", shown.removeprefix(SCENE_PREFIX)) if shown.startswith(SCENE_PREFIX) else (shown, "")


def _store_games(changes: list[Change]) -> None:
    new = [change.game for change in changes if change.is_new]
    for game, game_id in zip(new, bulk.reserve_ids(Game, len(new)), strict=True):
        game.pk = game_id
    prices = PriceList()
    for game in (change.game for change in changes):
        price = prices.of(game)
        game.price_cents, game.was_cents = price.cents, price.was_cents
    bulk.insert_objects(Game, new)
    if known := [change for change in changes if not change.is_new]:
        names = {name for change in known for name in change.fields}
        columns = [*names, *derived.FIELDS, "price_cents", "was_cents"]
        bulk.update_objects(Game, [change.game for change in known], columns)


def record_rows(changes: list[Change], source: str) -> dict[int, list[str]]:
    """Return each game's new rows. Raises IntegrityError if another import is storing the same."""
    records = {
        row.fingerprint(source): (change.game.pk, source if row.id else "", row.year)
        for change in changes
        for row in change.rows
    }
    game_ids = [change.game.pk for change in changes if not change.is_new]
    known = set(ImportedRow.objects.filter(game__in=game_ids).values_list("pk", flat=True))
    rows = [
        (fingerprint, *facts) for fingerprint, facts in records.items() if fingerprint not in known
    ]
    bulk.insert_rows(ImportedRow, ["fingerprint", "game", "source", "year"], rows)
    by_game: dict[int, list[str]] = {}
    for fingerprint, game_id, *_ in rows:
        by_game.setdefault(game_id, []).append(fingerprint)
    return by_game


def record_changes(
    job_id: int, source: str, stored: list[Prepared], same: list[Change], rows: dict[int, list[str]]
) -> None:
    """Also note the games of other sources that the file has, so undoing those leaves them."""
    records: dict[int, dict[str, Any]] = {
        change.game.pk: {}
        for change in same
        if change.game.pk in rows or source not in (change.game.imported_from, SOURCE)
    }
    records |= {each.game.pk: record_of(each) for each in stored if not each.change.is_new}
    entries = [(job_id, each.game.pk, True, "{}") for each in stored if each.change.is_new]
    entries += [
        (job_id, pk, False, json.dumps(record | {"rows": rows.get(pk, [])}, cls=DjangoJSONEncoder))
        for pk, record in records.items()
    ]
    bulk.insert_rows(ImportedChange, ["job", "game", "is_new", "record"], entries)


def record_of(prepared: Prepared) -> dict[str, Any]:
    change = prepared.change
    lists: dict[str, Any] = {"genres": change.genre_ids, "screenshots": change.screenshots}
    lists |= {name: [label.id for label in added] for name, added in prepared.labels.items()}
    return {
        "fields": {name: [was, getattr(change.game, name)] for name, was in change.fields.items()},
        "lists": {name: added for name, added in lists.items() if added},
        "removed": change.removed,
    }
