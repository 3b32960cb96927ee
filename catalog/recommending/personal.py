"""The "For you" list. It adds up what others' libraries say, likeness and popularity."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from heapq import nsmallest

from catalog.browse.orders import MOST_POPULAR
from catalog.browse.overview import Overview
from catalog.editions.folding import first_of_each
from catalog.models import Game, Neighbours
from catalog.recommending.likeness import COMPARED_FIELDS
from catalog.recommending.preferences import Preference
from catalog.recommending.similar import Recommendation, add_ons_last, ids_like_each

MOST_FOLLOWED = 200
# Finding similar games takes a while, so it is done for this many likes, and as many dislikes.
MOST_COMPARED = 3
# On the scale of the learned weights, which are roughly the chance of having the other game.
FOR_THE_MOST_SIMILAR = 0.03
FOR_POPULARITY = 0.15
# Each further similar game counts this much less, so that one game fills no shelf.
REPEAT = 0.85
POPULAR_GAMES = 100
# Some of the best may have been archived, or be for adults or editions. A few more mostly do.
SPARES = 5, 100
OWN_FIELDS = "title", *COMPARED_FIELDS
POPULAR = "Popular here"


def recommend(
    preferences: Iterable[Preference],
    overview: Overview,
    count: int,
    own: Collection[Game] | None = None,
) -> list[Recommendation]:
    """Best first, and never a game that one of the preferences is about, nor its editions.

    `own` spares a query, if the caller has those games already, with their `OWN_FIELDS`.
    """
    known = _one_for_each_game(preferences)
    if own is None:
        own = list(Game.objects.filter(pk__among=list(known)).only(*OWN_FIELDS))
    latest = sorted(known.values(), key=lambda each: each.at, reverse=True)
    scores = _Scores(known, own)
    scores.follow([each for each in latest if each.weight][:MOST_FOLLOWED], overview)
    scores.add_popular(overview.cached("popular", _popular_games))
    chosen = _best_games(scores, count)
    reasons = scores.reasons_for([game.pk for game in chosen])
    found = [Recommendation(game, reasons[game.pk], scores.points[game.pk]) for game in chosen]
    return add_ons_last(_in_turns(found))


def _best_games(scores: "_Scores", count: int) -> list[Game]:
    for spare in SPARES:
        best = scores.best(count + spare)
        games = {game.pk: game for game in Game.objects.listed().filter(pk__among=best).for_cards()}
        chosen = list(first_of_each((games[pk] for pk in best if pk in games), scores.groups))
        if len(chosen) >= count or len(best) < count + spare:
            break
    return chosen[:count]


def _in_turns(found: list[Recommendation]) -> list[Recommendation]:
    """The best for each of the member's games, then each one's second best, and so on.

    Only the order changes. What is merely popular has no first turn, and overtakes nothing.
    """
    given, turns, latest = Counter({POPULAR: 1}), {}, 0
    for each in found:
        turns[each.game.pk] = max(given[each.reason], latest if each.reason == POPULAR else 0)
        given[each.reason] += 1
        latest = max(latest, turns[each.game.pk])
    return sorted(found, key=lambda each: turns[each.game.pk])


def _one_for_each_game(preferences: Iterable[Preference]) -> dict[int, Preference]:
    """The strongest, except that a poor rating outweighs having leased the game."""
    found: dict[int, Preference] = {}
    for each in preferences:
        rivals = found.get(each.game_id, each), each
        found[each.game_id] = max(rivals, key=lambda one: (one.weight < 0, abs(one.weight)))
    return found


def _popular_games() -> dict[int, float]:
    """With each one's share of the libraries. The catalog's own order stands in for a share."""
    by_catalog = Game.objects.listed().order_by(*MOST_POPULAR).values_list("pk", flat=True)
    learned = Neighbours.objects.order_by("-share", "pk").values_list("pk", "share")
    stand_ins = {pk: 0.001 / place for place, pk in enumerate(by_catalog[:POPULAR_GAMES], 1)}
    return stand_ins | dict(learned[:POPULAR_GAMES])


class _Scores:
    def __init__(self, known: dict[int, Preference], own: Collection[Game]) -> None:
        self.points: defaultdict[int, float] = defaultdict(float)
        self._known = known
        self._own = {game.pk: game for game in own}
        self.groups = {game.group_id for game in own}
        # For each game, the strongest pull towards it, and the member's game that it comes from.
        self._causes: dict[int, tuple[float, int]] = {}

    def follow(self, latest: list[Preference], overview: Overview) -> None:
        rows = Neighbours.objects.filter(pk__among=[each.game_id for each in latest])
        learned = {pk: row for pk, *row in rows.values_list("pk", "other_ids", "weights") if row[0]}
        for pk, (other_ids, weights) in learned.items():
            self._pull(self._known[pk], zip(other_ids, weights, strict=True))
        # The latest always, so that games which nobody has yet can be recommended too.
        unlearned = latest[:1] + [each for each in latest[1:] if each.game_id not in learned]
        compared = [each.game_id for each in unlearned if each.weight > 0][:MOST_COMPARED]
        compared += [each.game_id for each in unlearned if each.weight < 0][:MOST_COMPARED]
        games = [self._own[pk] for pk in sorted(compared) if pk in self._own]
        for game, alike in zip(games, ids_like_each(games, overview), strict=True):
            fresh = enumerate(pk for pk in alike if pk not in self._known)
            pulls = ((pk, FOR_THE_MOST_SIMILAR * REPEAT**place) for place, pk in fresh)
            self._pull(self._known[game.pk], pulls)

    def _pull(self, preference: Preference, weights: Iterable[tuple[int, float]]) -> None:
        for pk, weight in weights:
            self.points[pk] += (pull := preference.weight * weight)
            if weight > 0 and pull > self._causes.get(pk, (0, 0))[0]:
                self._causes[pk] = pull, preference.game_id

    def add_popular(self, shares: dict[int, float]) -> None:
        for pk, share in shares.items():
            self.points[pk] += FOR_POPULARITY * share

    def best(self, count: int) -> list[int]:
        fresh = ((-p, pk) for pk, p in self.points.items() if p > 0 and pk not in self._known)
        return [pk for _, pk in nsmallest(count, fresh)]

    def reasons_for(self, game_ids: list[int]) -> defaultdict[int, str]:
        """A reason names one of the member's own games, and says nothing of anybody else's."""
        causes = {pk: self._causes[pk][1] for pk in game_ids if pk in self._causes}
        reasons = defaultdict[int, str](lambda: POPULAR)
        return reasons | {
            pk: f"Because you {self._known[cause].reason.format(self._own[cause].title)}"
            for pk, cause in causes.items()
            if cause in self._own
        }
