"""Games that share a genre with one, best rated first, with points for whatever else they share.

Only a fixed number of games is ever compared, so the work does not grow with the catalog.
"""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from django.core.cache import caches

from catalog.browse.listing import BEST_RATED
from catalog.browse.overview import Overview
from catalog.models import Game, Tag
from catalog.models.games import GameQuerySet, parse_keys
from catalog.models.labels import EMPTY_TAGS
from catalog.recommending.signs import ALSO_LEASED

BEST_RATED_COMPARED = 1000
BY_THE_STUDIO_COMPARED = 100
KEPT = 24
# Ratings are read afresh each time. This is how long a lease of another game can go unnoticed.
CACHE_SECONDS = 600

# In points of rating: sharing a studio is worth as much as being rated 1.5 higher.
A_FURTHER_GENRE = 0.5
ALL_TAGS = 3.0
STUDIO = 1.5
MOST_FOR_LEASES = 3.0
# With fewer, a reason would tell what one particular member has leased.
FEWEST_LEASING_BOTH = 2


class Candidate(NamedTuple):
    id: int
    rating_tenths: int
    genre_keys: str
    tag_keys: str
    credits: str


@dataclass(frozen=True)
class Likeness:
    game_id: int
    points: float
    reason: str


@dataclass(frozen=True)
class Recommendation:
    game: Game
    reason: str
    points: float


def similar_games(game: Game, overview: Overview, count: int = 4) -> list[Recommendation]:
    alike = likenesses(game, overview)
    games = Game.objects.listed().for_cards().in_bulk([each.game_id for each in alike])
    found = [
        Recommendation(other, each.reason, each.points + other.rating_tenths / 10)
        for each in alike
        if (other := games.get(each.game_id))
    ]
    return add_ons_last(sorted(found, key=lambda each: (-each.points, each.game.pk)), game)[:count]


def add_ons_last(found: list[Recommendation], *besides: Game) -> list[Recommendation]:
    """Or one well-rated game would fill the shelf with its own expansions."""
    titles = [game.title for game in besides] + [each.game.title for each in found]
    starts = tuple(title + separator for title in titles for separator in (": ", " - "))
    return sorted(found, key=lambda each: each.game.title.startswith(starts))


def likenesses(game: Game, overview: Overview) -> list[Likeness]:
    key = f"similar:{overview.version}:{game.pk}:{game.lease_count}"
    found: list[Likeness] | None = caches["local"].get(key)
    if found is None:
        found = _work_out(game, overview)
        caches["local"].set(key, found, CACHE_SECONDS)
    return found


def _work_out(game: Game, overview: Overview) -> list[Likeness]:
    leased: Counter[int] = Counter()
    for also_leased in ALSO_LEASED if game.lease_count else []:
        leased.update({pk: n for pk, n in also_leased(game.pk).items() if n >= FEWEST_LEASING_BOTH})
    others = Game.objects.listed().exclude(pk=game.pk)
    candidates = _candidates(game, others.in_any_genre(game.genre_ids), leased)
    candidates = candidates or _candidates(game, others, leased)
    tags = Tag.objects.filter(pk__in=parse_keys(game.tag_keys)).exclude(slug__in=EMPTY_TAGS)
    judge = Judge(game, overview, leased, dict(tags.values_list("id", "name")), candidates)
    judged = [(judge.likeness(each), each.rating_tenths / 10) for each in candidates]
    judged.sort(key=lambda pair: (-pair[0].points - pair[1], pair[0].game_id))
    return [likeness for likeness, _ in judged[:KEPT]]


def _candidates(game: Game, games: GameQuerySet, leased: Counter[int]) -> list[Candidate]:
    rows = games.order_by(*BEST_RATED).values_list(*Candidate._fields)
    found = list(rows[:BEST_RATED_COMPARED])
    if len(found) == BEST_RATED_COMPARED:
        credits_ = Game.developers.through.objects.filter(developer__games=game)
        found += rows.filter(pk__in=credits_.values("game_id"))[:BY_THE_STUDIO_COMPARED]
        found += rows.filter(pk__in=leased)
    return [Candidate(*row) for row in dict.fromkeys(found)]


class Judge:
    def __init__(
        self,
        game: Game,
        overview: Overview,
        leased: Counter[int],
        tags: dict[int, str],
        candidates: list[Candidate],
    ) -> None:
        self._genres, self._studios = overview.genres_of(game), game.studio_names
        self._leased, self._tags = leased, tags
        # A tag says the more, the fewer of the other games have it.
        holders = Counter(tag for each in candidates for tag in parse_keys(each.tag_keys))
        weights = {
            tag: math.log(1 + len(candidates) / holders[tag]) for tag in tags if holders[tag]
        }
        self._tag_points = {tag: ALL_TAGS * w / sum(weights.values()) for tag, w in weights.items()}

    def likeness(self, other: Candidate) -> Likeness:
        """The reason given is the one that counted most."""
        genres = [genre.name for genre in self._genres if f",{genre.pk}," in other.genre_keys]
        tags = sorted(
            (t for t in self._tags if f",{t}," in other.tag_keys), key=self._tag_points.__getitem__
        )[::-1]
        studios = [name for name in self._studios if name in other.credits.splitlines()]
        members = self._leased[other.id]
        shared = " and ".join([*(self._tags[tag] for tag in tags[:1]), *genres][:2])
        signs = [
            (
                min(math.log2(members or 1) + 0.5 * bool(members), MOST_FOR_LEASES),
                f"{members} members leased both",
            ),
            (STUDIO * bool(studios), f"Also by {''.join(studios[:1])}"),
            (sum(self._tag_points[tag] for tag in tags), f"Also {shared}"),
        ]
        most, reason = max(signs, key=lambda sign: sign[0])
        if not most:
            reason = f"Also {shared}" if genres else "Among the best rated"
        further_genres = A_FURTHER_GENRE * max(len(genres) - 1, 0)
        return Likeness(other.id, further_genres + sum(points for points, _ in signs), reason)
