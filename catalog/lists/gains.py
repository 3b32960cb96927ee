"""What a followed list has gained: the games that it holds now, less those at the last look."""

import json
import zlib
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from django.utils.functional import cached_property

from catalog.browse.listing import Listing
from catalog.browse.orders import MOST_POPULAR
from catalog.browse.overview import Overview
from catalog.decks import Deck
from catalog.lists import addresses
from catalog.lists.models import Follow
from catalog.models import FormerGame, Game
from catalog.models.querying import IS_EDITION

NAMED = 5


def pack(ids: list[int]) -> bytes:
    """The gaps between the ids, which are small and so compress well."""
    return zlib.compress(json.dumps([b - a for a, b in pairwise([0, *sorted(ids)])]).encode())


def unpack(packed: bytes) -> list[int]:
    return list(accumulate(json.loads(zlib.decompress(packed))))


def ids_in(listing: Listing) -> list[int]:
    return list(listing.games.order_by().values_list("pk", flat=True))


@dataclass(frozen=True)
class Gain:
    count: int
    best_known: list[int]
    known_games: bytes


@dataclass
class Gains:
    """Reads each list once, and compares it once for all who last saw it alike."""

    overview: Overview
    deck: Deck
    _lists: dict[tuple[str, bool], bytes] = field(default_factory=dict)
    _found: dict[tuple[bytes, bytes, bool], Gain] = field(default_factory=dict)

    def of(self, follow: Follow) -> Gain:
        query = addresses.stored(follow.address)
        key = follow.address, query.adult and follow.user.shows_adult_games
        if key not in self._lists:
            listing = Listing(query, self.overview, follow.user, self.deck, follow.collection)
            self._lists[key] = pack(ids_in(listing))
        change = bytes(follow.known_games), self._lists[key], query.is_folded
        if change not in self._found:
            self._found[change] = self._compare(*change)
        return self._found[change]

    def _compare(self, before: bytes, now: bytes, is_folded: bool) -> Gain:
        """A game is not new for having been merged, or for another edition standing for it."""
        if before == now:
            return Gain(0, [], now)
        parents = self._parents if is_folded else {}
        kept = (self._successors.get(pk, pk) for pk in unpack(before))
        known = {parents.get(pk, pk) for pk in kept}
        new = [pk for pk in unpack(now) if parents.get(pk, pk) not in known]
        best = Game.objects.filter(pk__among=new).order_by(*MOST_POPULAR)[:NAMED]
        return Gain(len(new), list(best.values_list("pk", flat=True)) if new else [], now)

    @cached_property
    def _parents(self) -> dict[int, int | None]:
        return dict(Game.objects.filter(IS_EDITION).values_list("pk", "parent_id"))

    @cached_property
    def _successors(self) -> dict[int, int]:
        return dict(FormerGame.objects.values_list("pk", "game_id"))
