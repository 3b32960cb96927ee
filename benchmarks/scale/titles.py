"""A made-up catalog's names. Any game's can be worked out from its number alone."""

from itertools import accumulate, product
from random import Random

_SYLLABLES = [
    "".join(each) for each in product("bdfgklmnprstvz", "aeiou", ["", "", "n", "r", "l", "s"])
]
_dice = Random(0)
WORDS = list(
    dict.fromkeys("".join(_dice.choices(_SYLLABLES, k=_dice.randint(2, 3))) for _ in range(60_000))
)
# As in real titles, a few words are common: the commonest is in about one title in 70.
_WEIGHTS = list(accumulate(1 / (rank + 25) for rank in range(len(WORDS))))

PLATFORMS = [f"Platform {number}" for number in range(1, 21)]
TAGS = [f"Tag {number}" for number in range(1, 301)]
GAMES_A_STUDIO = 20


def title_of(number: int) -> str:
    dice = Random(number)
    words = dice.choices(WORDS, cum_weights=_WEIGHTS, k=dice.choice([1, 2, 2, 3, 3, 4]))
    sequel = f" {dice.randint(2, 6)}" if dice.random() < 0.15 else ""
    return " ".join(words).title() + sequel


def studio(number: int) -> str:
    return f"{WORDS[-1 - number].title()} Games"


def skewed(dice: Random, count: int) -> int:
    """An index below `count`, of which the low ones are by far the likeliest."""
    return int(count * dice.random() ** 3)
