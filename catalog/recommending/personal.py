"""The "For you" list: games like those that a member has leased, wished for or rated."""

from collections import defaultdict
from collections.abc import Iterable

from catalog.browse.overview import Overview
from catalog.decks import Deck
from catalog.models import Game
from catalog.recommending.preferences import Preference
from catalog.recommending.similar import Recommendation, add_ons_last, similarities

LIKES_FOLLOWED, DISLIKES_FOLLOWED = 8, 4
# Each further game for the same reason counts this much less, so that one game fills no shelf.
REPEAT = 0.85


def recommend(
    preferences: Iterable[Preference], overview: Overview, deck: Deck
) -> list[Recommendation]:
    """Best first, and never a game that one of the preferences is about."""
    known = _one_for_each_game(preferences)
    points: defaultdict[int, float] = defaultdict(float)
    reasons: dict[int, tuple[float, str]] = {}
    for preference, game in _latest(known.values()):
        fresh = (each for each in similarities(game, overview, deck) if each.game_id not in known)
        for place, similar in enumerate(fresh):
            pull = preference.weight * REPEAT**place
            points[similar.game_id] += pull
            reason = pull, f"Because you {preference.reason.format(game.title)}"
            reasons[similar.game_id] = max(reasons.get(similar.game_id, reason), reason)
    best = sorted((pk for pk in points if points[pk] > 0), key=lambda pk: (-points[pk], pk))
    games = Game.objects.listed().in_bulk(best)
    found = [Recommendation(games[pk], reasons[pk][1], points[pk]) for pk in best if pk in games]
    return add_ons_last(found)


def _one_for_each_game(preferences: Iterable[Preference]) -> dict[int, Preference]:
    """The strongest, except that a poor rating outweighs having leased the game."""
    ranked = sorted(preferences, key=lambda each: (each.weight < 0, abs(each.weight)))
    return {each.game_id: each for each in ranked}


def _latest(preferences: Iterable[Preference]) -> list[tuple[Preference, Game]]:
    latest = sorted(preferences, key=lambda each: each.at, reverse=True)
    chosen = [each for each in latest if each.weight > 0][:LIKES_FOLLOWED]
    chosen += [each for each in latest if each.weight < 0][:DISLIKES_FOLLOWED]
    games = Game.objects.in_bulk([each.game_id for each in chosen])
    return [(each, games[each.game_id]) for each in chosen if each.game_id in games]
