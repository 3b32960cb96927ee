"""Writing planned changes, a few statements for a whole batch."""

from typing import Any

from catalog import derived, services
from catalog.importing.changes import LABEL_FIELDS, Change
from catalog.labels import find_or_create
from catalog.models import Game, GameGenre, ImportedRow, Screenshot
from catalog.models.games import LAST_POSITION
from catalog.text import slug_of


def store(changes: list[Change], source: str) -> None:
    changed = [change for change in changes if change.changes_anything]
    genre_links = [link for change in changed for link in _derive(change)]
    for change in changed:
        if change.game.pk:
            change.game.save(update_fields=[*change.fields, *derived.FIELDS])
    Game.objects.bulk_create([change.game for change in changed if not change.game.pk])
    GameGenre.objects.bulk_create(genre_links)
    for field_name in LABEL_FIELDS:
        _link_labels(changed, field_name)
    Screenshot.objects.bulk_create(
        Screenshot(game=change.game, url=url, position=position)
        for change in changed
        for position, url in enumerate(change.screenshots)
    )
    _record_rows(changes, source)
    if changed:
        services.reprice(Game.objects.filter(pk__in=[change.game.pk for change in changed]))
        services.catalog_changed()


def _derive(change: Change) -> list[GameGenre]:
    game, present = change.game, change.game.genre_ids
    derived.derive(game, [*present, *change.genre_ids])
    first = LAST_POSITION + len(present) if present else 0
    return [
        GameGenre(game=game, genre_id=genre_id, position=position)
        for position, genre_id in enumerate(change.genre_ids, first)
    ]


def _link_labels(changes: list[Change], field_name: str) -> None:
    relation: Any = getattr(Game, field_name)
    model, column = relation.rel.model, relation.field.m2m_reverse_name()
    ids = find_or_create(model, (name for change in changes for name in change.labels[field_name]))
    relation.through.objects.bulk_create(
        relation.through(game_id=change.game.pk, **{column: label_id})
        for change in changes
        for label_id in {ids[slug_of(name)] for name in change.labels[field_name]}
    )


def _record_rows(changes: list[Change], source: str) -> None:
    """Raises IntegrityError if another import is storing the same rows."""
    records = {
        row.fingerprint(source): (change.game.pk, source if row.id else "", row.year)
        for change in changes
        for row in change.rows
    }
    known = set(ImportedRow.objects.filter(pk__in=records).values_list("pk", "game_id"))
    ImportedRow.objects.bulk_create(
        ImportedRow(fingerprint=fingerprint, game_id=game_id, source=row_source, year=year)
        for fingerprint, (game_id, row_source, year) in records.items()
        if (fingerprint, game_id) not in known
    )
