"""Line charts, which `templates/charts/lines.html` draws with no script."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

Point = tuple[float, float]

MAX_POINTS = 200


@dataclass(frozen=True)
class Line:
    name: str
    points: str
    """For an SVG of 100 by 100."""


@dataclass(frozen=True)
class Chart:
    summary: str
    """Says in words what the picture shows."""
    lines: list[Line]
    y_labels: list[str]
    x_labels: Sequence[str]


def line_chart(
    summary: str, series: Sequence[tuple[str, Sequence[Point]]], x_labels: Sequence[str]
) -> Chart:
    """Both axes start at zero."""
    everything = [point for _, points in series for point in points]
    width = max((x for x, _ in everything), default=0) or 1
    height = _round_up(max((y for _, y in everything), default=0))

    def drawn(points: Sequence[Point]) -> str:
        kept = [*points[: -1 : len(points) // MAX_POINTS + 1], *points[-1:]]
        return " ".join(f"{100 * x / width:.1f},{100 - 100 * y / height:.1f}" for x, y in kept)

    lines = [Line(name, drawn(points)) for name, points in series]
    return Chart(summary, lines, [f"{value:,}" for value in (height, height // 2, 0)], x_labels)


def _round_up(value: float) -> int:
    """A round number whose half is whole."""
    unit = int(10 ** max(math.floor(math.log10(max(value, 1))), 0))
    tops = [step * unit for step in (1, 2, 3, 4, 6, 8, 10)]
    return next(top for top in tops if top >= value and top % 2 == 0)
