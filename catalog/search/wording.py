"""Finding games by the words of their descriptions, tags and genres."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from django.db.models import Case, Count, Q, Value, When, Window

from catalog.browse.orders import SHUFFLED
from catalog.browse.overview import Overview
from catalog.models import Game, Tag
from catalog.models.querying import GameQuerySet
from catalog.search import stems

MOST_WORDS = 6
# How rare a word is, is judged from so many games, whatever the catalog's size.
SAMPLED = 2000
RANKED = 100


class Worded(NamedTuple):
    # For the best matches, how much of the query each has, from 0 to 1.
    shares: dict[int, float]
    # The number of all games that have every word.
    complete: int


@dataclass(frozen=True)
class Words:
    """For each word of a query, the condition that a game has it."""

    conditions: list[Q]

    @classmethod
    def of(cls, query: str, overview: Overview) -> "Words":
        wanted = list(dict.fromkeys(map(stems.stem_of, stems.telling_words(query))))[:MOST_WORDS]
        labels = {
            "genre": [(genre.pk, genre.name) for genre in overview.genres.values()],
            "tag": _tags_like(wanted),
        }
        return cls([_having(stem, labels) for stem in wanted])

    @property
    def every(self) -> Q:
        return Q(*self.conditions)

    def all_in(self, games: GameQuerySet) -> Worded:
        """The best known of the games with every word."""
        found = games.filter(self.every).order_by("-fame", "id")
        rows = list(found.values_list("pk", Window(Count("*")))[:RANKED])
        return Worded({pk: 1 for pk, _ in rows}, rows[0][1] if rows else 0)

    def most_in(self, games: GameQuerySet, fewest: int) -> Worded:
        """Games with over half of the query, and `fewest` words. A rare one counts for more."""
        best = self.all_in(games)
        # Common words would otherwise have thousands of games weighed that cannot be among them.
        if len(self.conditions) <= fewest or best.complete >= RANKED:
            return best
        weights = self._weights()
        parts = (
            Case(When(c, then=w), default=0) for c, w in zip(self.conditions, weights, strict=True)
        )
        found = games.filter(self._enough(weights, fewest)).annotate(weight=sum(parts, Value(0)))
        rows = found.order_by("-weight", "-fame", "id").values_list("pk", "weight")[:RANKED]
        return Worded({pk: weight / sum(weights) for pk, weight in rows}, best.complete)

    def _weights(self) -> list[int]:
        sample = Game.objects.order_by(*SHUFFLED)[:SAMPLED]
        counts = {f"word_{n}": Count("pk", filter=each) for n, each in enumerate(self.conditions)}
        found = sample.aggregate(games=Count("pk"), **counts)
        rarities = (math.log(2 + found["games"] / (1 + found[name])) for name in counts)
        return [round(10 * rarity**2) for rarity in rarities]

    def _enough(self, weights: list[int], fewest: int) -> Q:
        """Any of the smallest sets of words that weigh over half. Indexes can answer that."""
        places, enough = range(len(weights)), list[set[int]]()
        for size in range(fewest, len(weights) + 1):
            for some in map(set, combinations(places, size)):
                is_smallest = not any(smaller < some for smaller in enough)
                if is_smallest and 2 * sum(weights[n] for n in some) > sum(weights):
                    enough.append(some)
        return Q(*(Q(*(self.conditions[n] for n in some)) for some in enough), _connector=Q.OR)


def _tags_like(wanted: list[str]) -> list[tuple[int, str]]:
    """A stem's last letter may not be the word's, as in "cozi"."""
    starts = [stem[: max(len(stem) - 1, 2)] for stem in wanted]
    alike = [Q(slug__contains=start) | Q(name__icontains=start) for start in starts]
    tags = Tag.objects.filter(Q(*alike, _connector=Q.OR), merged_into=None)
    return list(tags.values_list("pk", "name")) if wanted else []


def _having(stem: str, labels: dict[str, list[tuple[int, str]]]) -> Q:
    condition = Q(word_keys__has_any_id=[stems.key_of(stem)])
    for kind, named in labels.items():
        if ids := [pk for pk, name in named if stem in stems.stems_in(name)]:
            condition |= Q((f"{kind}_keys__has_any_id", ids))
    return condition
