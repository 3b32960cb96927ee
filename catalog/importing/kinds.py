"""Telling games from what shops list beside them: DLC, soundtracks, demos and the like."""

import re
from collections import Counter

from catalog.importing import values
from catalog.text import search_key

GAME = "a game"

_GAMES = {"game", "maingame", "basegame", "jeu", "spiel", "juego"}
_OTHERS = {
    **dict.fromkeys(["dlc", "dlcaddon", "addon", "expansion", "pack", "packaddon"], "an add-on"),
    **dict.fromkeys(["extension", "erweiterung", "downloadablecontent", "update"], "an add-on"),
    **dict.fromkeys(["music", "soundtrack", "ost"], "a soundtrack"),
    **dict.fromkeys(["video", "movie", "series", "advertising"], "a video"),
    "demo": "a demo",
    "hardware": "hardware",
}
# Unlike the rest, these could not be a genre, as "Music" is.
_TELLING = _GAMES | {"dlc", "dlcaddon", "addon", "soundtrack", "demo"}
# IGDB's numbers for DLC, an expansion, a pack and an update.
_OTHERS |= dict.fromkeys(["1", "2", "13", "14"], "an add-on")
# "DLC Quest" is a game, and so is "Moss + Soundtrack".
_IN_TITLE = re.compile(
    r"(?<=\w)(?<! with)(?<! and)[ :–(-]+(dlc|soundtrack|ost)\)?$|(?<=\w)[ :–-]+(season pass)$"
)


def are_kinds(cells: list[str]) -> bool:
    keys = Counter(filter(None, map(_key, cells)))
    known = sum(keys[key] for key in _GAMES | _OTHERS.keys())
    return 2 * known >= keys.total() and not _TELLING.isdisjoint(keys)


def _key(cell: str) -> str:
    return search_key(values.scalar(cell).removesuffix(".0"))


def kind(cell: str) -> str:
    """What the row is: "a game", something else such as "an add-on", or "" for unknown."""
    return _OTHERS.get(key, GAME) if (key := _key(cell)) else ""


def other_than_a_game(title: str, stated: str) -> str:
    """The title is asked only where the file does not say."""
    if stated:
        return "" if stated == GAME else stated
    if not title.lower().endswith(("dlc", "ost", "track", "pass", ")")) or "+" in title:
        return ""
    found = _IN_TITLE.search(title.lower())
    return _OTHERS.get(found[1], "an add-on") if found else ""
