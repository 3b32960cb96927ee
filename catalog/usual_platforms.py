"""The names that lists of games use for the usual platforms."""

import re
from functools import lru_cache

from catalog.text import search_key

# Each line is one platform. A name in lower case is only read, and shown as the line's first.
_LINES = """
PC, Windows, PC (Microsoft Windows), PC (Windows), Microsoft Windows, win32
Mac, macOS, Mac OS, Mac OS X, OS X, Macintosh
Linux, GNU/Linux
iOS, iPhone, iPhone OS
Web, Web Browser, Browser
DOS, MS-DOS
PlayStation, PS1, PlayStation 1, ps, psx, psone
PlayStation 2, PS2
PlayStation 3, PS3
PlayStation 4, PS4
PlayStation 5, PS5
PSP, PlayStation Portable
PS Vita, PlayStation Vita, vita, psv
Xbox, Original Xbox, xb
Xbox 360, x360, xb360
Xbox One, xone, xb1
Xbox Series X/S, Xbox Series S/X, Xbox Series X, Xbox Series S, Xbox Series, xsx
Switch, Nintendo Switch, ns
Switch 2, Nintendo Switch 2, ns2
Wii, Nintendo Wii
Wii U, Nintendo Wii U, wiiu
GameCube, Nintendo GameCube, gc, gcn, ngc
Nintendo 64, N64
SNES, Super Nintendo, Super Nintendo Entertainment System, Super NES
NES, Nintendo Entertainment System
Game Boy, gb
Game Boy Color, GBC
Game Boy Advance, GBA
DS, Nintendo DS, nds
3DS, Nintendo 3DS
Dreamcast, Sega Dreamcast, dc
Saturn, Sega Saturn
Mega Drive, Genesis, Sega Mega Drive, Sega Genesis, Sega Mega Drive/Genesis
"""
_MAKER = re.compile("^(nintendo|sony|microsoft|sega|apple)(?=.)")
_BY_KEY = {
    search_key(name): names
    for names in (tuple(line.split(", ")) for line in _LINES.strip().splitlines())
    for name in names
}


@lru_cache(1000)
def names_for(name: str) -> tuple[str, ...]:
    """All names of the platform that is meant, or none if it is not a usual one."""
    key = search_key(name)
    return _BY_KEY.get(key) or _BY_KEY.get(_MAKER.sub("", key), ())


def platform_key(name: str) -> str:
    """Equal for "PS4" and "Sony PlayStation 4"."""
    return search_key((names_for(name) or [name])[0])


def shown_as(name: str) -> str:
    """The list's own spelling of a name, so that "WII" is "Wii" and "X360" is "Xbox 360"."""
    names = names_for(name) or (name,)
    same = (each for each in names if search_key(each) == search_key(name) and not each.islower())
    return next(same, names[0])
