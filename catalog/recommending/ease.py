"""Learns how much having one game speaks for another. It knows nothing of Django.

The method is EASE (Steck, 2019): a ridge regression of each game on all the others, which one
matrix inversion solves. The constants were tuned with `benchmarks/recommending.py`.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Memory grows with the square of this. The other games are recommended by their content.
MOST_GAMES = 6000
MOST_NEIGHBOURS = 100
RIDGE = 100
# A library counts by its size to this power, so that a few collectors do not decide everything.
SIZE_DAMPING = -0.25
# With fewer, a member could tell from the results what one other member has.
FEWEST_LIBRARIES = 3


class Learned(NamedTuple):
    game_id: int
    share: float
    other_ids: list[int]
    weights: list[float]


def learn(libraries: Sequence[Collection[int]]) -> Iterator[Learned]:
    holders = Counter(pk for library in libraries for pk in library)
    common = (pk for pk, count in holders.items() if count >= FEWEST_LIBRARIES)
    ids = np.array(sorted(common, key=lambda pk: (-holders[pk], pk))[:MOST_GAMES])
    gram, is_common_pair = _pairs(libraries, {pk: place for place, pk in enumerate(ids.tolist())})
    gram[np.diag_indices_from(gram)] += RIDGE
    inverse = np.linalg.inv(gram)
    for place, pk in enumerate(ids.tolist()):
        weights = np.where(is_common_pair[place], -inverse[place] / inverse.diagonal(), 0)
        weights[place] = 0
        kept = np.argsort(-abs(weights), kind="stable")[:MOST_NEIGHBOURS]
        kept = np.array(sorted(kept[weights[kept] != 0], key=lambda at: -weights[at]), int)
        rounded = weights[kept].astype(float).round(5).tolist()
        yield Learned(pk, holders[pk] / len(libraries), ids[kept].tolist(), rounded)


def _pairs(
    libraries: Sequence[Collection[int]], places: dict[int, int]
) -> tuple[NDArray[np.float32], NDArray[np.bool]]:
    """For each two games, the weight of the libraries with both, and whether those are enough."""
    shape = len(places), len(places)
    gram, counts = np.zeros(shape, np.float32), np.zeros(shape, np.int32)
    for library in libraries:
        if held := [places[pk] for pk in library if pk in places]:
            pairs = np.ix_(held, held)
            gram[pairs] += len(library) ** SIZE_DAMPING
            counts[pairs] += 1
    return gram, counts >= FEWEST_LIBRARIES
