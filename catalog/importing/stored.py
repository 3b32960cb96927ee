"""What the catalog already says of some games, read without making an object for each link."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from catalog.labels import links_of
from catalog.models import Game, Screenshot

LABEL_FIELDS = ("platforms", "developers", "tags")


@dataclass(slots=True)
class Lists:
    slugs: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    has_screenshots: bool = False


def lists_of(game_ids: Collection[int]) -> defaultdict[int, Lists]:
    found: defaultdict[int, Lists] = defaultdict(Lists)
    if not game_ids:
        return found
    for name in LABEL_FIELDS:
        for game_id, slugs in links_of(name, game_ids, "slug").items():
            found[game_id].slugs[name] = set(slugs)
        if getattr(Game, name).rel.model.objects.exclude(merged_into=None).exists():
            for game_id, slugs in links_of(name, game_ids, "other_spellings__slug").items():
                found[game_id].slugs[name].update(slugs)
    for game_id in Screenshot.objects.filter(game__in=game_ids).values_list("game_id", flat=True):
        found[game_id].has_screenshots = True
    return found
