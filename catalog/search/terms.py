"""The search terms stored on a game. A query's term matches any that it is the start of.

Half-Life 2 from 2004 has "halflife", "life", "#2.", "^hl" and "@2004.".
"""

from collections.abc import Iterable
from functools import lru_cache

from catalog.search.names import REMEMBERED_NAMES, Name, read_name, with_compounds_split

MAX_TERM_LENGTH = 24
NUMBER, INITIALS, YEAR = "#", "^", "@"
# Closes a term, so that 1 is not the start of 13.
WHOLE = "."


def letters(run: str) -> str:
    return run[:MAX_TERM_LENGTH]


def number(value: int) -> str:
    return f"{NUMBER}{value}{WHOLE}"


def initials(run: str) -> str:
    return INITIALS + letters(run)


def year(value: int) -> str:
    return f"{YEAR}{value}{WHOLE}"


def stored_terms(names: Iterable[str], studios: Iterable[str], released: int | None) -> str:
    """Each term has a space before it, so that SQLite can look for its start."""
    found = [year(released)] if released else []
    for written in names:
        found += _of_words(read_name(written))
        for name in map(read_name, dict.fromkeys([written, with_compounds_split(written)])):
            runs = map(name.initials_from, sorted(name.starts))
            found += [initials(run) for run in runs if len(run) > 1]
    for studio in studios:
        found += _of_studio(studio)
    return " " + " ".join(dict.fromkeys(found)) if found else ""


@lru_cache(REMEMBERED_NAMES)
def _of_studio(studio: str) -> list[str]:
    return _of_words(read_name(studio))


def _of_words(name: Name) -> list[str]:
    runs = filter(None, map(name.letters_from, range(len(name.words))))
    return [*map(letters, runs), *(number(value) for value in name.numbers if value is not None)]
