"""A board's colours as one number: a byte for each cell, with one bit set for its colour.

Shifting it lays each cell over its neighbour, so one `&` compares all cells in all colours.
"""

from collections.abc import Iterable, Sequence
from itertools import compress
from operator import attrgetter

from neocrush.engine.board import CELLS, COLOURS, MARKS, SIZE, Cell, Gem

_ACROSS, _DOWN = 8, 8 * SIZE
_COLOUR_BITS = bytes(1 << COLOURS.index(chr(n)) if chr(n) in COLOURS else 0 for n in range(256))
_MARKS = MARKS.encode()
_START = attrgetter("start")
_BYTES = [0xFF << 8 * cell for cell in CELLS]
# Shifted across, the end of one row would meet the start of the next.
_ROOM_FOR_THREE = sum(_BYTES[cell] for cell in CELLS if cell % SIZE <= SIZE - 3)
_NOT_LAST = sum(_BYTES[cell] for cell in CELLS if cell % SIZE < SIZE - 1)


def of(board: Sequence[Gem]) -> int:
    """A rainbow has no colour."""
    return int.from_bytes("".join(board).encode().translate(_COLOUR_BITS, _MARKS), "little")


def runs(bits: int) -> list[range]:
    """The cells of each line of three or more, rows first."""
    in_rows = bits & bits >> _ACROSS & bits >> 2 * _ACROSS & _ROOM_FOR_THREE
    in_columns = bits & bits >> _DOWN & bits >> 2 * _DOWN
    found = _lines(in_rows, _ACROSS) if in_rows else []
    if in_columns:
        found += _lines(in_columns, _DOWN)
    return found


def _lines(starts_of_three: int, step: int) -> list[range]:
    """From the last cell back, since a number's highest bit costs nothing to find."""
    found, left, stride = [], starts_of_three, step // 8
    while left:
        last = first = left.bit_length() - 1
        left ^= 1 << first
        while left and first >= step and left >> first - step & 1:
            first -= step
            left ^= 1 << first
        found.append(range(first // 8, last // 8 + 3 * stride, stride))
    return found if len(found) == 1 else sorted(found, key=_START)


def swaps(bits: int) -> tuple[int, int]:
    """Where a swap would line up three: with the cell to the right, and with the cell below."""
    right, left = bits >> _ACROSS & _NOT_LAST, (bits & _NOT_LAST) << _ACROSS
    below, above = bits >> _DOWN, bits << _DOWN
    two_right, two_left = right & right >> _ACROSS, left & left << _ACROSS
    two_below, two_above = below & below >> _DOWN, above & above << _DOWN
    # The colours that would complete a line through each cell.
    in_row, in_column = two_left | two_right | left & right, two_above | two_below | above & below
    across = right & (in_column | two_left) | (left & (in_column | two_right)) >> _ACROSS
    down = below & (in_row | two_above) | (above & (in_row | two_below)) >> _DOWN
    return across, down


def clear_of(locked: Iterable[Cell], across: int, down: int) -> tuple[int, int]:
    """Those `swaps` that move none of these cells."""
    held = sum(map(_BYTES.__getitem__, set(locked)))
    return across & ~(held | held >> _ACROSS), down & ~(held | held >> _DOWN)


def cells(bits: int) -> list[Cell]:
    return list(compress(CELLS, bits.to_bytes(len(CELLS), "little")))
