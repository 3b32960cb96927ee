"""The perfect game's bonus, ranks, and the pace above which a result waits for staff."""

from collections.abc import Sequence

MAX_LEGAL_MOVES_PER_SECOND = 2
PERFECT_GAME_MOVES = 10


def perfect_bonus(score: int, *, legal_moves: int, swaps: int) -> int:
    """Return what a game that was played to its end earns on top."""
    return score // 10 if legal_moves == swaps >= PERFECT_GAME_MOVES else 0


def ranks(results: Sequence[tuple[int, ...]]) -> list[int]:
    """Rank results such as `(played on, score)`, the greatest first. Equals share a rank."""
    best_first = sorted(results, reverse=True)
    return [1 + best_first.index(result) for result in results]


def is_past_pace(legal_moves: int, played_ms: int) -> bool:
    return legal_moves * 1000 > MAX_LEGAL_MOVES_PER_SECOND * played_ms
