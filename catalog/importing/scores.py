"""Scores out of 1, 5, 10, 20 or 100, brought to our scale of 1 to 10."""

import re
from decimal import ROUND_HALF_UP, Decimal

from catalog.importing import values
from catalog.importing.report import BadCell

SCALES = (1, 5, 10, 20, 100)
# A slip of the keyboard must not change the scale of a whole column, so these are not 100%.
SHARE_OVER_10_FOR_100 = 0.5
SHARE_UP_TO_5_FOR_5 = 0.9

_SCORE = re.compile(
    r"([+-]?\d{1,9}(?:[.,]\d{1,20})?(?:e[+-]?\d\d?)?) ?(?:(%)|(?:/|out of) ?(5|10|20|100)|stars?)?"
)
_SCALE_IN_NAME = re.compile(r"(?:/|-|–|out of|sur|von|sobre) ?(5|10|20|100)\b", re.IGNORECASE)


def is_score(text: str) -> bool:
    return _SCORE.fullmatch(text.lower()) is not None


def _read(text: str) -> tuple[Decimal, int | None]:
    """Return the number, and the scale if the cell states its own."""
    if not (found := _SCORE.fullmatch(text.lower())):
        raise BadCell("is not a score")
    own_scale = "100" if found[2] else found[3]
    return Decimal(found[1].replace(",", ".")), int(own_scale) if own_scale else None


def judge_scale(column_name: str, cells: list[str]) -> int:
    if stated := _SCALE_IN_NAME.search(column_name):
        return int(stated[1])
    read = [_read(text) for text in map(values.figure, cells) if is_score(text)]
    numbers = [number for number, own in read if not own and 0 < number <= 100]
    if not numbers:
        return next((own for _, own in read if own), 10)
    if min(numbers) < 1 and max(numbers) <= 1:
        return 1
    small = [number for number in numbers if number <= 10]
    if len(numbers) - len(small) >= SHARE_OVER_10_FOR_100 * len(numbers):
        return 100
    return 5 if sum(number <= 5 for number in small) >= SHARE_UP_TO_5_FOR_5 * len(small) else 10


def score(cell: str, scale: int) -> Decimal | None:
    if not (text := values.figure(cell)):
        return None
    number, own_scale = _read(text)
    scale = own_scale or scale
    if not 0 <= number <= scale:
        raise BadCell(f"is not a score out of {scale}")
    return stored(max(number * 10 / scale, Decimal(1))) if number else None


def stored(rating: Decimal) -> Decimal:
    return rating.quantize(Decimal("0.01"), ROUND_HALF_UP)
