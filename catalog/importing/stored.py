"""Reads stored games' labels and screenshots in bulk, to compare with a file's."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from catalog.importing.own_files import SCENE_PREFIX
from catalog.models import Game, Screenshot
from catalog.text import slug_of

LABEL_FIELDS = ("platforms", "developers", "tags")


@dataclass(slots=True)
class Lists:
    # For each list, the id of a label by every slug that means it.
    labels: defaultdict[str, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))
    # As an export names them, and "" for an upload.
    screenshots: list[str] = field(default_factory=list)


def lists_of(game_ids: Collection[int]) -> defaultdict[int, Lists]:
    found: defaultdict[int, Lists] = defaultdict(Lists)
    if not game_ids:
        return found
    for name in LABEL_FIELDS:
        relation = getattr(Game, name)
        label = relation.field.m2m_reverse_field_name()
        columns = ["id", "name", "slug"]
        if relation.rel.model.objects.exclude(merged_into=None).exists():
            columns.append("other_spellings__slug")
        links = relation.through.objects.filter(game__id__among=game_ids)
        for game_id, pk, shown, *slugs in links.values_list(
            "game_id", *(f"{label}__{column}" for column in columns)
        ):
            # A label that staff have renamed keeps its first slug.
            found[game_id].labels[name] |= dict.fromkeys([slug_of(shown), *slugs], pk)
    shots = Screenshot.objects.filter(game__in=game_ids)
    for game_id, image, url, scene in shots.values_list("game_id", "image", "url", "scene"):
        found[game_id].screenshots.append("" if image else url or SCENE_PREFIX + scene)
    return found
