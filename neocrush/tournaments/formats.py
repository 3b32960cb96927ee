"""Pairings and standings for knockout and Swiss. A player is a seed number here."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations

Pair = tuple[int | None, int | None]
"""With one player it is a bye. In a knockout, a pair may have nobody."""


@dataclass(frozen=True)
class Result:
    round: int
    players: Pair
    points: tuple[float, float]
    """1 for a win or a bye, a half for a tie, and 0 for a loss or an absence."""
    scores: tuple[int, int] = (0, 0)

    @property
    def survivor(self) -> int | None:
        """Who goes on in a knockout. A tie goes to the better seed."""
        sides = [
            (-points, seed)
            for seed, points in zip(self.players, self.points, strict=True)
            if seed and points
        ]
        return min(sides)[1] if sides else None


@dataclass
class Record:
    seed: int
    points: float = 0
    opponents_points: float = 0
    score: int = 0
    rounds_survived: int = 0


def rounds_for(count: int) -> int:
    """Enough for one player to have beaten or outlasted the rest."""
    return math.ceil(math.log2(max(count, 2)))


def bracket(count: int) -> list[Pair]:
    """For eight: 1-8, 4-5, 2-7, 3-6. Missing players are the last seeds, so byes go to the top."""
    order = [1]
    for _ in range(rounds_for(count)):
        order = [each for seed in order for each in (seed, 2 * len(order) + 1 - seed)]
    seeds = [seed if seed <= count else None for seed in order]
    return list(zip(seeds[::2], seeds[1::2], strict=True))


def knockout_round(count: int, results: Sequence[Result], out: Collection[int]) -> list[Pair]:
    """The next round, or nothing after the final. Results come in the order of their pairs."""
    pairs = bracket(count)
    if results:
        survivors = [each.survivor for each in results if each.round == results[-1].round]
        pairs = list(zip(survivors[::2], survivors[1::2], strict=False))
    return [(None if a in out else a, None if b in out else b) for a, b in pairs]


def swiss_round(count: int, results: Sequence[Result], out: Collection[int]) -> list[Pair]:
    """The next round, or nothing if it cannot be paired without a repeat."""
    # It brings NumPy, which no other process of the site should have to load.
    import rustworkx

    records = [each for each in standings(count, results, knockout=False) if each.seed not in out]
    if len(records) < 2:
        return []
    graph: rustworkx.PyGraph[int | None, int] = rustworkx.PyGraph()
    graph.add_nodes_from([each.seed for each in records] + [None] * (len(records) % 2))
    costs = _swiss_costs(records, results)
    most = max(costs.values(), default=0) + 1
    graph.add_edges_from([(a, b, most - cost) for (a, b), cost in costs.items()])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    if 2 * len(matching) < len(graph):
        return []
    return [(graph[a], graph[b]) for a, b in sorted(sorted(pair) for pair in matching)]


def _swiss_costs(records: list[Record], results: Sequence[Result]) -> dict[tuple[int, int], int]:
    """By place in `records`, with the bye after the last. Each aim outweighs all that follow it.

    They are: no second bye, equal points, the bye to the lowest, and the top half of those with
    equal points against their bottom half.
    """
    met = Counter(frozenset(result.players) for result in results)
    alike, size = Counter(each.points for each in records), len(records)
    costs = {}
    for (a, one), (b, other) in combinations(enumerate(records), 2):
        if not met[frozenset([one.seed, other.seed])]:
            apart = round(2 * (one.points - other.points)) ** 2
            costs[a, b] = apart * size**4 + abs(b - a - alike[one.points] // 2)
    for place, each in enumerate(records if size % 2 else ()):
        byes = met[frozenset([each.seed, None])]
        above = round(2 * (each.points - records[-1].points))
        costs[place, size] = (byes * 10**6 + above**2) * size**4 + (size - place) * size**2
    return costs


def standings(count: int, results: Sequence[Result], *, knockout: bool) -> list[Record]:
    """Knockout: rounds survived. Swiss: points, then the opponents' points. Then score and seed."""
    records = {seed: Record(seed) for seed in range(1, count + 1)}
    for result in results:
        for seed, points, score in zip(result.players, result.points, result.scores, strict=True):
            if seed:
                records[seed].points += points
                records[seed].score += score
                records[seed].rounds_survived += seed == result.survivor
    for one, other in (result.players for result in results):
        if one and other:
            records[one].opponents_points += records[other].points
            records[other].opponents_points += records[one].points

    def merit(record: Record) -> tuple[float, ...]:
        main = (record.rounds_survived,) if knockout else (record.points, record.opponents_points)
        return *main, record.score, -record.seed

    return sorted(records.values(), key=merit, reverse=True)
