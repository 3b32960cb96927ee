"""Swaps in an address: "3435" moves the gem at row 3, column 4 to row 3, column 5."""

import re

from crosshoc_site.foundation.web.refusals import BadInput
from neocrush.engine.board import BadSwap, Pair, position, swap_cells

MAX_SWAPS = 50


def read_swaps(written: str, *, field: str) -> list[Pair]:
    parts = written.split(",")
    if len(parts) > MAX_SWAPS or not all(re.fullmatch("[0-9]{4}", part) for part in parts):
        advice = f"Write each swap as four digits, with commas between up to {MAX_SWAPS}."
        raise BadInput.in_field(field, advice)
    digits = [[int(digit) for digit in part] for part in parts]
    try:
        return [swap_cells(each[:2], each[2:]) for each in digits]
    except BadSwap as error:
        raise BadInput.in_field(field, str(error)) from error


def write_swap(swap: Pair) -> str:
    return "".join(str(index) for cell in swap for index in position(cell))
