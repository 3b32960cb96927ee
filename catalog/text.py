"""Normalised forms of a title, for comparing, searching and sorting: "Ōkami" is "okami"."""

import re
import unicodedata
from functools import lru_cache

MAX_KEY_LENGTH = 300
# Genres, platforms and studios come up again and again, in imports and in addresses.
REMEMBERED_NAMES = 16_384

_TRADE_MARKS = re.compile("[™®©℠]")
# Only after a Latin letter: elsewhere, as in й or が, the mark makes another letter.
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_LOOKALIKES = str.maketrans(
    {"’": "'", "‘": "'", "´": "'", "“": '"', "”": '"', "–": "-", "—": "-"}
    | {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"}
)
_LEADING_ARTICLE = re.compile(r"^(the|an?) (?=\S)")
_TRAILING_ARTICLE = re.compile(r"^([^:]+?), (the|an?)(?=$|:| [-–(\[])", re.IGNORECASE)
_ASCII_WORD = re.compile("[a-z0-9]+")
_NUMBER = re.compile("[0-9]+")
COMPANY_WORDS = {"co", "corp", "corporation", "entertainment", "games", "gmbh", "inc"}
COMPANY_WORDS |= {"interactive", "llc", "ltd", "software", "studio", "studios", "the"}


def fold(text: str) -> str:
    """Drop case, accents and trade marks."""
    if text.isascii():
        return text.lower()
    text = _TRADE_MARKS.sub("", text).casefold().translate(_LOOKALIKES)
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", text)


def words(text: str) -> list[str]:
    """Split folded text at spaces and punctuation, keeping "man's" one word."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower().replace("'", ""))
    kept = (
        character if unicodedata.category(character)[0] in "LMN" else " "
        for character in fold(text).replace("'", "")
    )
    return "".join(kept).split()


@lru_cache(REMEMBERED_NAMES)
def slug_of(name: str) -> str:
    return "-".join(words(name))[:100].strip("-")


def article_first(title: str) -> str:
    """Lists that are sorted by title write "Hour of the Heron, The"."""
    return _TRAILING_ARTICLE.sub(r"\2 \1", title) if "," in title else title


@lru_cache(REMEMBERED_NAMES)
def title_key(title: str) -> str:
    """Titles with equal keys are the same title."""
    return "".join(fold(article_first(title)).split())[:MAX_KEY_LENGTH]


@lru_cache(REMEMBERED_NAMES)
def search_key(text: str) -> str:
    return "".join(words(text))[:MAX_KEY_LENGTH]


@lru_cache(REMEMBERED_NAMES)
def studio_key(name: str) -> str:
    """Equal for "Valve" and "Valve Software, Inc."."""
    return "".join(word for word in words(name) if word not in COMPANY_WORDS) or slug_of(name)


def sort_key(title: str) -> str:
    """Order by this to skip a leading article, and to put Quest 2 before Quest 12."""
    plain = " ".join(fold(title).split())
    name = " ".join(words(_LEADING_ARTICLE.sub("", plain))) or plain
    return _NUMBER.sub(lambda number: number[0].zfill(10), name)[:MAX_KEY_LENGTH]
