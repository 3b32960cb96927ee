"""What a title says it is part of: "Moss: Gold Edition" may be an edition of a game "Moss"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from catalog import text
from catalog.models import Kind
from catalog.search.names import NUMBERS, is_digits, read_name

MONTH, YEAR = 31, 366
ANY_TIME = 100 * YEAR


class Claim(NamedTuple):
    parent_title: str
    kind: Kind
    # How long after the parent it can have come out.
    days: int = ANY_TIME
    # The title says outright what it is. Any other claim needs more to back it.
    is_stated: bool = True


_PLATFORM = (
    r"(nintendo )?(switch|wii( u)?|3?ds)|playstation( ?(\d|vita))?|ps ?(\d|vita)|xbox( (360|one))?"
    r"|windows( 10)?|pc|mac|linux|console|steam(works)?"
)
_USUAL = (
    r"game of the year|goty|(\d+(th|st|nd|rd) )?anniversary|collector'?s|complete|definitive"
    r"|deluxe|digital|director'?s cut|enhanced|extended|gold|hd|legendary|limited|platinum|premium"
    r"|remaster(ed)?|special|standard|ultimate"
)
_WITHOUT_THE_WORD = r"goty|game of the year|director'?s cut|hd|remaster(ed)?|deluxe|complete"
_BREAK = r"[\s:,(\[–—~-]+"


def _ending(words: str) -> re.Pattern[str]:
    return re.compile(rf"{_BREAK}(the )?({words})[)\]~-]?$", re.IGNORECASE)


_ENDINGS = [
    (_ending(rf"({_PLATFORM}|vr) (edition|version)|for ({_PLATFORM})"), Kind.PORT),
    (_ending(rf"(({_USUAL}|{_PLATFORM}) )+(edition|version)"), Kind.EDITION),
    (_ending(rf"(hd )?({_WITHOUT_THE_WORD})"), Kind.EDITION),
    (
        _ending(r"((hd|complete) )?(collection|trilogy|bundle|(double|triple|gold) pack)"),
        Kind.BUNDLE,
    ),
]
_IN_VR = _ending("vr")
_SAYS_ADD_ON = re.compile(
    r"\b(dlc|expansion|add-on|season pass|soundtrack|(map|mission|quest|track) pack)\b", re.I
)
_EPISODE = re.compile(r"(episode|chapter) \w+( -|:) \w", re.IGNORECASE)
_SUBTITLE = re.compile(r":\s+|\s+[-–—]\s+")
# "Moss: Christmas Edition" has other levels, and is as much a game of its own as a sequel is.
_SPIN_OFFS = {"christmas", "halloween", "holiday", "easter", "winter", "summer", "valentines"}
_SPIN_OFFS |= {"championship", "world", "kids", "junior", "online", "pocket", "remake", "reboot"}
_SEQUELS = {"part", "season", "vol", "volume", "episode", "chapter", "remake", "returns"}
LONGEST_EDITION_NAME = 3


def claims_of(title: str) -> Iterator[Claim]:
    """The likeliest first."""
    title = text.article_first(title).replace("’", "'")
    stated = [(title[: f.start()], kind) for end, kind in _ENDINGS if (f := end.search(title))]
    # "Moss Pocket Edition HD" is no edition of Moss.
    yield from (Claim(parent, kind) for parent, kind in stated if not has_a_named_edition(parent))
    if not stated and has_a_named_edition(title):
        yield from _by_a_name_of_its_own(title)
    # Many a "Moss VR" is another game. One that repeats a subtitle or a number is not.
    if (found := _IN_VR.search(title)) and _names_one_game(title[: found.start()]):
        yield Claim(title[: found.start()], Kind.PORT, is_stated=False)
    yield from _as_an_add_on(title)


def has_a_named_edition(title: str) -> bool:
    """Whether it ends in "Edition", after other words than the usual Gold or Deluxe."""
    title = title.replace("’", "'")
    is_edition = title.lower().rstrip(")").endswith(" edition")
    return is_edition and not any(ending.search(title) for ending, _ in _ENDINGS)


def _by_a_name_of_its_own(title: str) -> Iterator[Claim]:
    """Such as "Moss: Overgrown Edition". Only a break shows where a longer name begins."""
    starts = [found.start() for found in _SUBTITLE.finditer(title)][-1:]
    starts += [found.start() for found in re.finditer(_BREAK, title)][-2:-1]
    for start in starts:
        name = text.words(title[start:])[:-1]
        if len(name) <= LONGEST_EDITION_NAME and _is_plain(name) and _SPIN_OFFS.isdisjoint(name):
            yield Claim(title[:start], Kind.EDITION, is_stated=False)


def _as_an_add_on(title: str) -> Iterator[Claim]:
    if said := _SAYS_ADD_ON.search(title):
        yield Claim(title[: said.start()], Kind.ADD_ON, 5 * YEAR)
    for found in reversed(list(_SUBTITLE.finditer(title))):
        parent, rest = title[: found.start()], title[found.end() :]
        if _SAYS_ADD_ON.search(rest):
            yield Claim(parent, Kind.ADD_ON, 5 * YEAR)
        elif _EPISODE.match(rest):
            yield Claim(parent, Kind.ADD_ON, 2 * YEAR)
        elif not _is_plain(text.words(rest)) or has_a_named_edition(title):
            continue
        elif _is_numbered(parent):
            yield Claim(parent, Kind.ADD_ON, 18 * MONTH, is_stated=False)
        elif _SUBTITLE.search(parent) and ":" not in found[0]:
            # A series may have a subtitle too, so its next game must not pass for an add-on.
            yield Claim(parent, Kind.ADD_ON, 13 * MONTH, is_stated=False)


def _is_plain(words: list[str]) -> bool:
    return not any(is_digits(word) or word in NUMBERS or word in _SEQUELS for word in words)


def _names_one_game(title: str) -> bool:
    """As "Moss 2" and "Moss: Deep Roots" do, while "Moss" may be the name of a series."""
    return _is_numbered(title) or bool(_SUBTITLE.search(title))


def is_numbered_and_named(title: str) -> bool:
    """As "Moss 4: Deep Roots". A reboot takes the name of its series, but not so full a title."""
    series, *subtitles = _SUBTITLE.split(title)
    return bool(subtitles) and _is_numbered(series)


def _is_numbered(title: str) -> bool:
    numbers = read_name(title).numbers
    return len(numbers) > 1 and numbers[-1] in range(2, 20)
