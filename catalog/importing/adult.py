"""Recognises adult games in a file that has no column to mark them."""

import re

from catalog.importing.rows import Row

# Only words that leave no doubt: "Adult Math" and "The Sexy Brutale" are for anyone.
_SIGN = re.compile(r"\b(hentai|porno?|erotic|eroge|nsfw|sexy girls|adults? only)\b")


def seems_adult(row: Row) -> bool:
    return bool(_SIGN.search("|".join((row.title, row.age_rating, *row.genres, *row.tags)).lower()))


def is_adult(rows: list[Row]) -> bool:
    """One platform's AO rating, beside others' M, is no reason to hide a game from everyone."""
    if any(row.adult is not None for row in rows):
        return any(row.adult for row in rows)
    return any(map(seems_adult, rows)) or all(row.age_rating.upper() == "AO" for row in rows)
