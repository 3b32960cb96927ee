"""A name as search sees it: its words, which of them are numbers, and where its parts begin."""

import re
from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

from catalog import text

ARTICLES = {"the", "a", "an"}
REMEMBERED_NAMES = 20_000
MAX_DIGITS = 18

_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
# Up to 29: XXX and beyond are seldom numbers in a title, and L, C, D and M would catch "mix".
ROMAN = {"x" * (n // 10) + _UNITS[n % 10]: n for n in range(1, 30)}
_SPELLED = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
NUMBERS = ROMAN | {word: number for number, word in enumerate(_SPELLED)}
_AFTER_A_NUMERAL = {"hd", "remaster", "remastered", "remake", "edition", "online", "international"}

# Thai, kana, Han and Hangul, where a word can begin at any character.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_PIECE_OF_NAME = re.compile(f"[0-9]+|[{UNSPACED}]|[^0-9 {UNSPACED}]+")
_PIECE_OF_QUERY = re.compile(f"[0-9]+|[{UNSPACED}]+|[^0-9 {UNSPACED}]+")
_PART_BREAK = re.compile(r"\s[-–—/~|]+\s|[:：(（\[～]")
_AFTER_POSSESSIVE = re.compile(r"(?<=\w['’]s)\s")
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z][a-z])")
_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3})")
_EDITION = re.compile(
    r"\W+(\(\d{4}\)|goty( edition)?|(the )?(game of the year|[\w'’]+) edition\)?)$", re.IGNORECASE
)
_COMPOUND = re.compile(
    r"(?<=[a-z]{3})(borne?|craft|fall|field|front|lands|shock|side|storm|watch)\b", re.IGNORECASE
)
# People type either kana for the other, and leave the dots off ё.
_ALIKE = {ord("ё"): ord("е")} | {katakana: katakana - 0x60 for katakana in range(0x30A1, 0x30F7)}


class Name(NamedTuple):
    words: tuple[str, ...]
    numbers: tuple[int | None, ...]
    # Where people begin and stop when they shorten it: "Skyrim", "Splinter Cell".
    starts: Set[int]
    ends: Set[int]

    def letters_from(self, start: int) -> str:
        """The words run together as far as the next digits, so that spacing stops mattering."""
        run = ""
        for word in self.words[start:]:
            if is_digits(word):
                break
            run += word
        return run

    def initials_from(self, start: int) -> str:
        run = ""
        for word, number in zip(self.words[start:], self.numbers[start:], strict=True):
            if not word.isascii() or (number is not None and word not in _SPELLED):
                break
            run += word[0]
        return run

    @property
    def key(self) -> str:
        """Equal for "The Witcher III" and "witcher 3"."""
        pairs = zip(self.words, self.numbers, strict=True)
        plain = [word if number is None else str(number) for word, number in pairs]
        return "".join(plain[1:] if len(plain) > 1 and plain[0] in ARTICLES else plain)


def is_digits(word: str) -> bool:
    return "0" <= word[0] <= "9"


def number_of(word: str) -> int | None:
    return int(word[:MAX_DIGITS]) if is_digits(word) else NUMBERS.get(word)


def _plain(written: str) -> str:
    if "," in written:
        written = _THOUSANDS.sub("", written)
    plain = " ".join(text.words(written.replace("&", " and ")))
    return plain if plain.isascii() else plain.translate(_ALIKE)


def words_of_query(query: str) -> list[str]:
    return _PIECE_OF_QUERY.findall(_plain(query))


@lru_cache(REMEMBERED_NAMES)
def read_name(written: str) -> Name:
    words: list[str] = []
    starts, ends = set(), set()
    for part in _PART_BREAK.split(_CAMEL_HUMP.sub(" ", written)):
        for stretch in _AFTER_POSSESSIVE.split(part):
            if found := _PIECE_OF_NAME.findall(_plain(stretch)):
                starts.add(len(words))
                starts.add(len(words) + (len(found) > 1 and found[0] in ARTICLES))
                words += found
        ends.add(len(words))
    numbers = [_number_at(words, index, ends) for index in range(len(words))]
    return Name(tuple(words), tuple(numbers), starts, ends)


def _number_at(words: list[str], index: int, ends: set[int]) -> int | None:
    """I, V and X are letters at the start of a name, and I and X in the middle of one too."""
    word = words[index]
    if word not in ("i", "v", "x"):
        return number_of(word)
    following = "" if index + 1 in ends else words[index + 1]
    closes = not following or is_digits(following) or following in _AFTER_A_NUMERAL
    return ROMAN[word] if index > 0 and (closes or word == "v") else None


def likeness_key(title: str) -> str:
    """Equal for titles that differ only in punctuation, numerals, an article or an edition."""
    title = text.article_first(title)
    plain = _EDITION.sub("", title) if title.lower().endswith(("edition", "goty", ")")) else title
    return read_name(plain or title).key[: text.MAX_KEY_LENGTH]


def with_compounds_split(written: str) -> str:
    """As players see a name when they shorten it: "bf" is Battlefield, and "wc" Warcraft."""
    return _COMPOUND.sub(r" \1", written)
