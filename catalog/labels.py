from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from django.db.models.functions import Coalesce

from catalog import usual_platforms
from catalog.models import Game, Genre, Label, Platform
from catalog.models.labels import MAX_LABEL_LENGTH
from catalog.text import slug_of
from crosshoc_site.foundation.database.bulk import insert_rows


class Named(NamedTuple):
    id: int
    name: str


def find_or_create(model: type[Label], names: Iterable[str]) -> dict[str, int]:
    """Return each name's label id by its slug."""
    return {slug: label.id for slug, label in find_or_create_named(model, names).items()}


def find_or_create_named(model: type[Label], names: Iterable[str]) -> dict[str, Named]:
    """Of two spellings, the first one seen stays."""
    spellings: dict[str, str] = {}
    for name in dict.fromkeys(names):
        if slug := slug_of(name):
            spellings.setdefault(slug, name[:MAX_LABEL_LENGTH])
    known = _stored(model, list(spellings))
    missing = [(slug, name) for slug, name in spellings.items() if slug not in known]
    if model is Genre:
        Genre.objects.bulk_create(
            [Genre(slug=s, name=n) for s, n in missing], ignore_conflicts=True
        )
    elif model is Platform:
        for slug, name in missing:
            _add_platform(slug, name)
    else:
        insert_rows(model, ["slug", "name"], missing, ignore_conflicts=True)
    return known | _stored(model, [slug for slug, _ in missing])


def _add_platform(slug: str, name: str) -> None:
    """A usual one comes with its aliases, or becomes an alias if it is there under another."""
    names = {slug_of(each): each for each in usual_platforms.names_for(name)} | {slug: name}
    if not (known := _stored(Platform, list(names))):
        shown = usual_platforms.shown_as(name)
        insert_rows(Platform, ["slug", "name"], [(slug_of(shown), shown)], ignore_conflicts=True)
        known = _stored(Platform, [slug_of(shown)])
    else:
        # The aliases that it lacks, staff have removed.
        names = {slug: name}
    aliases = [(*each, min(known.values()).id) for each in names.items()]
    insert_rows(Platform, ["slug", "name", "merged_into"], aliases, ignore_conflicts=True)


def _stored(model: type[Label], slugs: list[str]) -> dict[str, Named]:
    if not slugs:
        return {}
    labels = model._default_manager.filter(slug__among=slugs).order_by()
    if model is Genre:
        found = labels.values_list("slug", "pk", "name")
    else:
        in_use = Coalesce("merged_into", "pk"), Coalesce("merged_into__name", "name")
        found = labels.values_list("slug", *in_use)
    return {slug: Named(pk, name) for slug, pk, name in found}


def links_of(
    field_name: str, game_ids: Collection[int], column: str
) -> defaultdict[int, list[Any]]:
    """One column of each game's genres, platforms, developers or tags."""
    relation = getattr(Game, field_name)
    links = relation.through.objects.filter(game__id__among=game_ids)
    wanted = f"{relation.field.m2m_reverse_field_name()}__{column}"
    found = defaultdict(list)
    for game_id, value in links.values_list("game_id", wanted):
        found[game_id].append(value)
    return found
