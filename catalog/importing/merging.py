"""Deciding which rows of one title are the same game, and which stored game that is."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product

from catalog.importing.rows import Row
from catalog.text import studio_key
from catalog.usual_platforms import platform_key

MAX_YEARS_APART = 2


@dataclass(eq=False, slots=True)
class Group:
    """One game: some rows, a stored game, or both."""

    game_id: int | None = None
    rows: list[Row] = field(default_factory=list)
    years: set[int] = field(default_factory=set)
    # Pairs of a platform and a developer that are known to go together.
    credits: set[tuple[str, str]] = field(default_factory=set)
    has_source_id: bool = False

    @classmethod
    def of(cls, row: Row) -> "Group":
        # A file that names no platforms is taken to be about one.
        platforms = [platform_key(name) for name in row.platforms] or [""]
        credits_ = set(product(platforms, map(studio_key, row.developers)))
        return cls(None, [row], {row.year} if row.year else set(), credits_, bool(row.id))

    def absorb(self, other: "Group") -> None:
        self.game_id = self.game_id or other.game_id
        self.rows += other.rows
        self.years |= other.years
        self.credits |= other.credits
        self.has_source_id |= other.has_source_id

    def can_be(self, other: "Group") -> bool:
        if (self.game_id and other.game_id) or (self.has_source_id and other.has_source_id):
            return False
        shared_platforms = {p for p, _ in self.credits} & {p for p, _ in other.credits}
        return shared_platforms <= {platform for platform, _ in self.credits & other.credits}

    def likeness(self, other: "Group") -> tuple[bool, int]:
        studios = {studio for _, studio in self.credits} & {studio for _, studio in other.credits}
        return bool(studios), -min(abs(a - b) for a, b in product(self.years, other.years))


def merge(groups: list[Group]) -> list[Group]:
    """Join the groups of one title that are the same game."""
    if len(groups) == 1:
        return groups
    dated = [game for chain in _chains([g for g in groups if g.years]) for game in _join(chain)]
    undated: list[Group] = []
    for group in sorted((g for g in groups if not g.years), key=lambda g: g.game_id is None):
        fitting = [game for game in dated if game.can_be(group)]
        if len(fitting) != 1:
            fitting = [game for game in undated if game.can_be(group)]
        if len(fitting) == 1:
            fitting[0].absorb(group)
        else:
            undated.append(group)
    return dated + undated


def _chains(groups: list[Group]) -> list[list[Group]]:
    """Split the groups wherever more than two years pass between one and the next."""
    chains: defaultdict[int, list[Group]] = defaultdict(list)
    first_year = last_year = -MAX_YEARS_APART - 1
    for group in sorted(groups, key=lambda group: min(group.years)):
        if min(group.years) - last_year > MAX_YEARS_APART:
            first_year = min(group.years)
        last_year = max(last_year, *group.years)
        chains[first_year].append(group)
    return list(chains.values())


def _join(chain: list[Group]) -> list[Group]:
    games: list[Group] = []
    for group in sorted(chain, key=lambda group: group.game_id is None):
        if fitting := [game for game in games if game.can_be(group)]:
            max(fitting, key=group.likeness).absorb(group)
        else:
            games.append(group)
    return games
