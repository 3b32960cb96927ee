import statistics
from collections.abc import Sequence
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    measured: str
    baseline: str = ""
    target: str = ""
    is_met: bool | None = None


def percentile(values: Sequence[float], share: int) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[share - 1]


def ms(seconds: float) -> str:
    return f"{1000 * seconds:,.{1 if seconds < 0.1 else 0}f} ms"


def at_most(work: str, measured: float, baseline: float, times: float) -> Row:
    ratio = measured / baseline
    return Row(work, f"{ms(measured)}, {ratio:.1f}×", ms(baseline), f"≤ {times}×", ratio <= times)


def within(work: str, measured: float, limit: float, baseline: str = "") -> Row:
    return Row(work, ms(measured), baseline, f"≤ {1000 * limit:.0f} ms", measured <= limit)
