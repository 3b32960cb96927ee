"""The admin's bulk actions: editing and deleting games, and merging labels."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import models, transaction
from django.db.models import Exists, OuterRef, Q

from catalog import services
from catalog.importing import deleted
from catalog.models import Game, GameGenre, Genre, Status
from catalog.models.attachments import LAST_POSITION
from catalog.models.querying import GameQuerySet
from catalog.refreshing import refresh_many
from catalog.signals import relabelled
from catalog.uploads import removing_unused_pictures
from crosshoc_site.foundation.database.batches import IDS_A_STATEMENT, batches
from crosshoc_site.foundation.database.bulk import update_objects


def on_record(games: GameQuerySet) -> GameQuerySet:
    """Those that an order or a lease refers to, which must stay and whose page must open."""
    return _referred_to(games, [models.PROTECT])


def undeletable(games: GameQuerySet) -> GameQuerySet:
    """Also those with stock or downloads, which may still be drafts."""
    return _referred_to(games, [models.PROTECT, models.RESTRICT])


def _referred_to(games: GameQuerySet, rules: list[Any]) -> GameQuerySet:
    holders: list[Any] = [r for r in Game._meta.related_objects if r.on_delete in rules]
    held = [
        Exists(each.related_model._default_manager.filter(**{each.field.name: OuterRef("pk")}))
        for each in holders
    ]
    return games.filter(Q(*held, _connector=Q.OR))


def edit_games(
    game_ids: Sequence[int],
    values: Mapping[str, Any],
    *,
    add_genre: Genre | None = None,
    remove_genre: Genre | None = None,
) -> None:
    """As with an edit of one game, no import will overwrite these again."""
    edited = {*values, *(["genres"] if add_genre or remove_genre else [])}
    for some in batches(sorted(game_ids), IDS_A_STATEMENT):
        with transaction.atomic():
            selected = Game.objects.filter(pk__in=some)
            games = list(selected.locked())
            for game in games:
                vars(game).update(values, edited_fields=sorted({*game.edited_fields, *edited}))
            update_objects(Game, games, [*values, "edited_fields"])
            on_record(selected.filter(status=Status.DRAFT)).update(status=Status.ARCHIVED)
            _change_genres(games, add_genre, remove_genre)
            services.refresh_games(games)


def _change_genres(games: list[Game], added: Genre | None, removed: Genre | None) -> None:
    if removed:
        GameGenre.objects.filter(game__in=games, genre=removed).delete()
    if added:
        links = [
            GameGenre(game=game, genre=added, position=LAST_POSITION + len(game.genre_ids))
            for game in games
        ]
        GameGenre.objects.bulk_create(links, ignore_conflicts=True)


def delete_games(game_ids: Sequence[int]) -> list[int]:
    """Screenshots, reviews and wishes go too. Return the games that had to be archived instead."""
    archived: list[int] = []
    for some in batches(sorted(game_ids), IDS_A_STATEMENT):
        with transaction.atomic(), removing_unused_pictures(some):
            games = Game.objects.filter(
                pk__in=[g.pk for g in Game.objects.filter(pk__in=some).locked()]
            )
            kept = list(undeletable(games).values_list("pk", flat=True))
            deleted.remember(games.exclude(pk__in=kept))
            games.exclude(pk__in=kept).delete()
            edit_games(kept, {"status": Status.ARCHIVED})
            services.catalog_changed(some)
        archived += kept
    return archived


@transaction.atomic
def labels_changed(game_ids: Sequence[int]) -> None:
    """After a platform, studio or tag of these games has been renamed or deleted."""
    refresh_many(game_ids)
    relabelled.send(Game, game_ids=game_ids)
    services.catalog_changed(game_ids)


@transaction.atomic
def merge_labels(kept: Any, others: Sequence[Any]) -> None:
    """Make one platform, studio or tag of several spellings."""
    game_ids = {pk for other in others for pk in other.games.values_list("pk", flat=True)}
    for some in batches(sorted(game_ids), IDS_A_STATEMENT):
        kept.games.add(*some)
    for other in others:
        other.games.clear()
    folded = Q(pk__in=[other.pk for other in others]) | Q(merged_into__in=others)
    type(kept).objects.filter(folded).update(merged_into=kept)
    labels_changed(list(game_ids))
