"""Which games go under which, by their titles, makers and dates.

A wrong group hides a game, and a missed one only shows a card too many, so doubt keeps them apart.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import starmap
from typing import NamedTuple

from catalog.duplicates import MAX_YEARS_APART_BY_ONE_STUDIO, WORDS_THAT_ARE_NO_CHANCE
from catalog.editions.grouping import Place, move
from catalog.editions.titles import (
    YEAR,
    Claim,
    claims_of,
    has_a_named_edition,
    is_numbered_and_named,
)
from catalog.importing.merging import MAX_YEARS_APART
from catalog.models import Game, Kind, PossibleDuplicate
from catalog.models.fields import parse_keys
from catalog.search.names import likeness_key
from catalog.text import COMPANY_WORDS, studio_key, words
from crosshoc_site.foundation.database.batches import batches

# A namesake that comes later than this is as likely to be a remake.
MAX_YEARS_TO_A_PORT = 6
# Sooner than this, a longer title is more likely the same game's full one than an add-on's.
DAYS_TO_AN_ADD_ON = 21
# Few enough that SQLite's other writers hardly wait.
GAMES_A_BATCH = 400


class Facts(NamedTuple):
    id: int
    title: str
    likeness_key: str
    released_on: date | None
    credits: str
    publisher: str
    platform_keys: str
    parent_id: int | None
    is_grouping_fixed: bool

    @property
    def studios(self) -> set[str]:
        return set(map(studio_key, self.credits.splitlines()))

    @property
    def publishers(self) -> set[str]:
        """The comma of "Fern, Inc." begins no second one."""
        names = self.publisher.split(", ")
        return {studio_key(name) for name in names if not COMPANY_WORDS.issuperset(words(name))}

    @property
    def makers(self) -> set[str]:
        """One list credits a company as the studio, and another as the publisher."""
        return self.studios | self.publishers

    @property
    def platforms(self) -> set[int]:
        return set(parse_keys(self.platform_keys))

    @property
    def is_edition(self) -> bool:
        return self.title.lower().rstrip(")").endswith(("edition", "goty"))

    @property
    def seniority(self) -> tuple[int, bool, date, int]:
        """A parent is always lower in this than its edition, so there can be no cycle."""
        return len(self.likeness_key), self.is_edition, self.released_on or date.max, self.id


def group_by_rules() -> int:
    """Group the games that stand alone and that nobody has placed. Return how many moved."""
    places = list(_proposals())
    return sum(len(move(dict(some), by="rules")) for some in batches(places, GAMES_A_BATCH))


def _proposals() -> Iterator[tuple[int, Place]]:
    games = Game.objects.filter(is_sample=False).exclude(likeness_key="").order_by("id")
    by_key = defaultdict(list)
    for game in starmap(Facts, games.values_list(*Facts._fields).iterator()):
        by_key[game.likeness_key].append(game)
    dismissed = PossibleDuplicate.objects.filter(is_dismissed=True)
    apart = set(dismissed.values_list("game_id", "other_id"))
    for game in (each for namesakes in by_key.values() for each in namesakes):
        if game.parent_id or game.is_grouping_fixed:
            continue
        for parent, kind in _parents(game, by_key):
            if (min(game.id, parent.id), max(game.id, parent.id)) not in apart:
                yield game.id, Place(parent.id, kind)
            break


def _parents(game: Facts, by_key: dict[str, list[Facts]]) -> Iterator[tuple[Facts, Kind]]:
    """The best first."""
    for claim in claims_of(game.title):
        named = by_key.get(likeness_key(claim.parent_title), [])
        fitting = [each for each in named if _bears_out(claim, game, each)]
        for parent in sorted(fitting, key=lambda each: _remoteness(game, each)):
            if claim.kind != Kind.ADD_ON or not _was_out_before(by_key[game.likeness_key], parent):
                yield parent, claim.kind
    namesakes = by_key[game.likeness_key]
    yield from ((each, Kind.PORT) for each in namesakes if _is_port(game, each))
    # Only a date sets it apart, and lists get those wrong.
    if not (game.makers or game.platforms or game.is_edition) and is_numbered_and_named(game.title):
        known = [each for each in namesakes if each.studios and not each.is_edition]
        if len(known) == 1:
            yield known[0], Kind.EDITION


def _remoteness(game: Facts, parent: Facts) -> tuple[bool, bool, int, int]:
    """Of a game and its remake, an edition belongs to the one that came out last before it."""
    days = _days_after(game, parent) or 0
    return parent.is_edition, days < 0, abs(days), parent.id


def _days_after(game: Facts, parent: Facts) -> int | None:
    if not (game.released_on and parent.released_on):
        return None
    return (game.released_on - parent.released_on).days


def _bears_out(claim: Claim, game: Facts, parent: Facts) -> bool:
    if parent.seniority >= game.seniority or has_a_named_edition(parent.title):
        return False
    days = _days_after(game, parent)
    # Shops date a game by when they began to sell it, which can be after its edition.
    if days is not None and not -YEAR <= days <= claim.days:
        return False
    if not claim.is_stated:
        is_theirs = bool(game.studios & parent.makers)
        return is_theirs and (claim.kind != Kind.ADD_ON or _could_add_on(game, parent))
    if game.makers & parent.makers:
        return True
    # With no maker to go by, it takes a title that two games would not have by chance.
    is_long = len(words(claim.parent_title)) >= WORDS_THAT_ARE_NO_CHANCE
    has_no_maker = not all(each.credits or each.publisher for each in (game, parent))
    return (is_long or has_no_maker) and days is not None and days <= MAX_YEARS_APART * YEAR


def _could_add_on(game: Facts, parent: Facts) -> bool:
    is_later = (_days_after(game, parent) or 0) >= DAYS_TO_AN_ADD_ON
    return is_later and game.platforms <= parent.platforms


def _was_out_before(namesakes: list[Facts], parent: Facts) -> bool:
    """When a series is ported game by game, each follows the last as closely as an add-on."""
    return any((_days_after(each, parent) or 0) < -YEAR for each in namesakes)


def _is_port(game: Facts, parent: Facts) -> bool:
    """The same title from the same studio, on other platforms. Closer in time, it's a duplicate."""
    if not (game.released_on and parent.released_on) or game.is_edition or parent.is_edition:
        return False
    years = game.released_on.year - parent.released_on.year
    return (
        MAX_YEARS_APART_BY_ONE_STUDIO < years <= MAX_YEARS_TO_A_PORT
        and game.platforms.isdisjoint(parent.platforms)
        and bool(game.studios & parent.studios)
    )
