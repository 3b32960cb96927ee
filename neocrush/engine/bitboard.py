"""A board's colours as one number: a byte for each cell, with one bit set for its colour.

Shifting it lays each cell over its neighbour, so one `&` compares all cells in all colours.
"""

from neocrush.engine.board import CELLS, COLOURS, MARKS, SIZE, Board

_ACROSS, _DOWN = 8, 8 * SIZE
_COLOUR_BITS = bytes(1 << COLOURS.index(chr(n)) if chr(n) in COLOURS else 0 for n in range(256))
_MARKS = MARKS.encode()
# Shifted across, the end of one row would meet the start of the next.
_ROOM_FOR_THREE = sum(0xFF << 8 * cell for cell in CELLS if cell % SIZE <= SIZE - 3)


def of(board: Board) -> int:
    """A rainbow has no colour."""
    return int.from_bytes("".join(board).encode().translate(_COLOUR_BITS, _MARKS), "little")


def runs(bits: int) -> list[range]:
    """The cells of each line of three or more, rows first."""
    in_rows = bits & bits >> _ACROSS & bits >> 2 * _ACROSS & _ROOM_FOR_THREE
    in_columns = bits & bits >> _DOWN & bits >> 2 * _DOWN
    found = []
    for starts_of_three, step in (in_rows, _ACROSS), (in_columns, _DOWN):
        left = starts_of_three
        while left:
            first = last = (left & -left).bit_length() - 1
            while left >> last & 1:
                left ^= 1 << last
                last += step
            found.append(range(first // 8, (last + 2 * step) // 8, step // 8))
    return found


def has_easy_swap(bits: int) -> bool:
    """Whether a gem can move up or down into a row of three, as on nearly every board."""
    near = bits >> _DOWN | bits << _DOWN
    second, third = bits >> _ACROSS, bits >> 2 * _ACROSS
    ways = (
        near & second & third | bits & near >> _ACROSS & third | bits & second & near >> 2 * _ACROSS
    )
    return bool(ways & _ROOM_FOR_THREE)
