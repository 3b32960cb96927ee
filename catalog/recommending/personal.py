""" "For you": the games most like those that a member has leased, wished for or rated."""

from collections import defaultdict

from catalog.browse.overview import Overview
from catalog.models import Game
from catalog.recommending.preferences import TASTES, Taste
from catalog.recommending.similar import Recommendation, add_ons_last, likenesses
from crosshoc_site.foundation.accounts.models import User

LIKES_FOLLOWED, DISLIKES_FOLLOWED = 8, 4
# Each further game for the same reason counts this much less, so that one game fills no shelf.
REPEAT = 0.85


def games_for(user: User, overview: Overview, count: int) -> list[Recommendation]:
    """Never a game that the member has already leased, wished for or rated."""
    tastes = _tastes(user)
    points: defaultdict[int, float] = defaultdict(float)
    reasons: dict[int, tuple[float, str]] = {}
    for taste, game in _followed(tastes):
        fresh = (each for each in likenesses(game, overview) if each.game_id not in tastes)
        for place, likeness in enumerate(fresh):
            pull = taste.weight * REPEAT**place
            points[likeness.game_id] += pull
            reason = pull, f"Because you {taste.deed.format(game.title)}"
            reasons[likeness.game_id] = max(reasons.get(likeness.game_id, reason), reason)
    best = sorted((pk for pk in points if points[pk] > 0), key=lambda pk: (-points[pk], pk))
    games = Game.objects.listed().in_bulk(best)
    found = [Recommendation(games[pk], reasons[pk][1], points[pk]) for pk in best if pk in games]
    return add_ons_last(found)[:count]


def _tastes(user: User) -> dict[int, Taste]:
    """One for each game. A poor rating outweighs having leased it."""
    found = [taste for source in TASTES for taste in source(user)]
    found.sort(key=lambda taste: (taste.weight < 0, abs(taste.weight)))
    return {taste.game_id: taste for taste in found}


def _followed(tastes: dict[int, Taste]) -> list[tuple[Taste, Game]]:
    latest = sorted(tastes.values(), key=lambda taste: taste.at, reverse=True)
    chosen = [taste for taste in latest if taste.weight > 0][:LIKES_FOLLOWED]
    chosen += [taste for taste in latest if taste.weight < 0][:DISLIKES_FOLLOWED]
    games = Game.objects.in_bulk([taste.game_id for taste in chosen])
    return [(taste, games[taste.game_id]) for taste in chosen if taste.game_id in games]
