"""Boards for pattern drills. Each hides one swap that makes a power gem."""

from neocrush.engine import chance
from neocrush.engine.board import COLOURS, SIZE, Board, Cell
from neocrush.engine.runs import find_runs, neighbours

# "#" is a gem of the pattern's colour, and "o" the place that one of them has to move to.
_SHAPES: dict[str, list[tuple[str, ...]]] = {
    "lightning": [("##o#", "..#.")],
    "bomb": [("#o##", ".#..", ".#.."), (".#.", "#o#", ".#.", ".#.")],
    "rainbow": [("##o##", "..#..")],
}
_SHAPES["any"] = [shape for shapes in _SHAPES.values() for shape in shapes]


def deal_pattern(pattern: str, stream: chance.Stream) -> Board:
    while True:
        marks = _placed(stream.pick(_SHAPES[pattern], 1)[0], stream)
        colour = COLOURS[stream.below(len(COLOURS))]
        board = tuple(
            colour if marks.get(cell) == "#" else gem
            for cell, gem in enumerate(chance.deal(stream))
        )
        # Another gem of the colour beside the pattern could make it forge something else.
        if not find_runs(board) and all(board[cell] != colour for cell in _around(marks)):
            return board


def _placed(shape: tuple[str, ...], stream: chance.Stream) -> dict[Cell, str]:
    rows = list(shape[:: stream.pick([1, -1], 1)[0]])
    for _ in range(stream.below(4)):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
    top, left = stream.below(SIZE - len(rows) + 1), stream.below(SIZE - len(rows[0]) + 1)
    return {
        (top + row) * SIZE + left + column: mark
        for row, line in enumerate(rows)
        for column, mark in enumerate(line)
        if mark != "."
    }


def _around(marks: dict[Cell, str]) -> set[Cell]:
    near = {other for cell in marks for other in neighbours(cell)}
    return {cell for cell in near if marks.get(cell) != "#"}
