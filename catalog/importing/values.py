"""Reading one cell as text, a list, a count or an address."""

import ast
import html
import json
import re
import unicodedata
import warnings
from decimal import Decimal
from typing import Any

import nh3
from django.core.exceptions import ValidationError

from catalog.importing.report import BadCell
from catalog.models.games import MAX_IMPORTED_POPULARITY, MAX_URL_LENGTH, https_only
from catalog.text import fold

MAX_STRUCTURE_CHARACTERS = 100_000

NO_VALUE = {
    "",
    "na",
    "n/a",
    "#n/a",
    "n.a.",
    "null",
    "nan",
    "tbd",
    "tba",
    "-",
    "--",
    "–",
    "—",
    "\\n",
}
# Any of these could be a game's title, though.
_UNKNOWN = NO_VALUE | {"none", "unknown", "tbc", "?", "coming soon", "to be announced", "k.a."}
# Joiners stay: they shape emoji and Persian and Indic words.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff]|(?<=[ -\u024f])[\u200c\u200d]"
)
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w+);")
_TAG = re.compile(r"</?(p|br|div|h\d|ul|ol|li|b|i|u|em|strong|a|span|img|script)\b", re.IGNORECASE)
_BREAK = re.compile(r"<(?=/?(p|br|div|h\d|ul|ol|li|tr)\b)", re.IGNORECASE)
# Some exports end a list with Python's quoting of its last item: Action u"Beat-Em-Up".
_QUOTED_ITEM = re.compile(r'\s+u"([^"]*)"')
_COMPANY_FORM = re.compile(
    r"(inc|incorporated|llc|llp|ltd|ltda|limited|lda|co|coltd|corp|gmbh|sa|sas|sarl|sl|srl|sro"
    r"|spa|ab|as|oy|bv|kk|yk|pty|ptyltd|plc|jr)"
)
_NAME_KEYS = ("name", "description", "platform", "path_full", "image", "url")
_SCALAR_KEYS = ("date", "score", "total", "name", "url", "type")
_NOT_OUT = re.compile(r"(coming soon|to be announced|unreleased|tb[acd])\b[ :,-]*", re.IGNORECASE)
# Steam's "Adult Only Sexual Content" and "Frequent Nudity or Sexual Content".
_ADULT_DESCRIPTORS = {"3", "4"}
_SHOP = re.compile(
    r"steam|gog(\.com| galaxy)?|epic( games)?( store)?|itch(\.io)?|origin|ea app|uplay|battle\.net"
    r"|ubisoft connect|humble( bundle| store)?|amazon( games)?|(microsoft|playstation|xbox) store"
    r"|(xbox |pc )?game pass|(nintendo )?eshop|google play|app store",
    re.IGNORECASE,
)
# PC/PS4 is two platforms, but each of these is one.
_SLASH_IN_A_NAME = re.compile(
    r"c?64/128(/max)?|st/ste|mega ?drive/genesis|system/mark iii|16/pc engine", re.IGNORECASE
)
_ESCAPED_BREAK = re.compile(r"(?:\\r)?\\n")
_WINDOWS_PATH = re.compile(r"\b[A-Z]:\\")
_IGDB_THUMBNAIL = re.compile("(?<=/image/upload/)t_(thumb|micro|cover_small)(?=/)")
_COUNT = re.compile(r"(\d[\d.,' ]{0,20}?) ?([kmb])?\+?(?: ?(?:\.\.|-|–).*)?")
_STARS = re.compile("(?=.)([★⭐]{0,5})(½?)☆*")
_MULTIPLES = {"k": 10**3, "m": 10**6, "b": 10**9}


def _visible(cell: str) -> str:
    if cell.isascii() and cell.isprintable():
        return cell
    # It is slow to load, and the admin brings this module into every process.
    import ftfy.fixes

    if not cell.isascii():
        cell = unicodedata.normalize("NFC", ftfy.fix_encoding(cell))
    return _INVISIBLE.sub("", ftfy.fixes.remove_terminal_escapes(cell))


def line(cell: str) -> str:
    """Clean a cell into one line of text."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell) if "&" in cell else cell
    return " ".join(_visible(text).split())


def _structure(cell: str) -> Any:
    """Return the list or dict that a cell spells out in JSON or Python, or None."""
    text = cell.strip()
    if text[:1] + text[-1:] not in ("[]", "{}") or len(text) > MAX_STRUCTURE_CHARACTERS:
        return None
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                return parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None


def scalar(cell: str) -> str:
    """Return a cell's single value, or "" if it is unknown."""
    if isinstance(structure := _structure(cell), dict):
        cell = str(next((structure[key] for key in _SCALAR_KEYS if key in structure), ""))
    text = line(cell)
    return "" if text.lower() in _UNKNOWN else text


def _items(value: Any) -> list[str]:
    if isinstance(value, list | tuple | set):
        return [name for item in value for name in _items(item)]
    if isinstance(value, dict):
        if value.get("language", "eng") not in ("eng", "en"):
            # RAWG repeats its tags in Russian.
            return []
        if key := next((key for key in _NAME_KEYS if key in value), None):
            return _items(value[key])
        # Grouvee's shape is {"Action": {"url": …}}, and Steam's {"windows": true}.
        described = [str(name) for name, about in value.items() if isinstance(about, dict)]
        return described + [str(name).title() for name, is_on in value.items() if is_on is True]
    # A bare number is some other site's id, and no name.
    return [value] if isinstance(value, str) else []


def names(cell: str) -> list[str]:
    structure = _structure(cell)
    parts = _items(structure) if structure is not None else _split(cell)
    return list(dict.fromkeys(filter(None, map(scalar, parts))))


def platforms(cell: str) -> list[str]:
    """Launchers list a game's shops among its platforms."""
    parts = (part for name in names(cell.replace("X|S", "X/S")) for part in _platforms_in(name))
    return [part for part in dict.fromkeys(parts) if not _SHOP.fullmatch(part)]


def _platforms_in(name: str) -> list[str]:
    return [name] if _SLASH_IN_A_NAME.search(name) else re.split(r"(?<=\w\w) ?/ ?(?=\w\w)", name)


def is_not_out(date_cell: str) -> bool:
    if isinstance(structure := _structure(date_cell), dict):
        return structure.get("coming_soon") is True
    return bool(_NOT_OUT.match(date_cell.strip()))


def date_in(cell: str) -> str:
    return _NOT_OUT.sub("", scalar(cell))


def figure(cell: str) -> str:
    """A number as it would be typed in ASCII, or "" if it is unknown."""
    text = scalar(cell)
    if stars := _STARS.fullmatch(text):
        return f"{len(stars[1]) + 0.5 * bool(stars[2])}/5"
    return unicodedata.normalize("NFKC", text).lower()


def other_titles(cell: str) -> list[str]:
    """Titles have commas of their own, so only semicolons, bars and line breaks part them."""
    structure = _structure(cell)
    parts = _items(structure) if structure is not None else re.split(r"[;|\n]", cell)
    return list(dict.fromkeys(filter(None, map(scalar, parts))))


def title_in(cell: str) -> str:
    """A title may come as {"name": …} or {"en": …}. "[1]" and "{}" could be titles themselves."""
    if not isinstance(structure := _structure(cell), dict | list) or not structure:
        return cell
    if isinstance(structure, dict):
        preferred = [structure.get(key) for key in ("name", "en", "english", "rendered")]
        structure = [*preferred, *structure.values()]
    return next((each for each in structure if isinstance(each, str)), cell)


def _split(cell: str) -> list[str]:
    parts: list[str] = []
    for part in re.split("[,;|]", line(_QUOTED_ITEM.sub(r",\1", cell).replace("\n", ";"))):
        if parts and _COMPANY_FORM.fullmatch(re.sub(r"[. ]", "", part.lower())):
            parts[-1] += "," + part
        else:
            parts.append(part)
    return parts


def without_html(cell: str) -> str:
    if not _TAG.search(cell):
        return cell
    return html.unescape(nh3.clean(_BREAK.sub("\n<", " ".join(cell.split())), tags=set()))


def paragraphs(cell: str) -> str:
    if "\\n" in cell and "\n" not in cell and not _WINDOWS_PATH.search(cell):
        cell = _ESCAPED_BREAK.sub("\n", cell)
    text = "\n\n".join(filter(None, map(line, without_html(cell).splitlines())))
    return "" if text.lower() in _UNKNOWN else text


def count(cell: str) -> int | None:
    """Read 1,200 or 3.9K, or the lower end of a range."""
    if not (text := figure(cell)):
        return None
    if not (found := _COUNT.fullmatch(text)):
        raise BadCell("is not a number")
    digits, multiple = found[1], found[2]
    if not multiple:
        digits = re.sub(r"[.,' ](?=\d{3}(?!\d))", "", digits)
    if not re.fullmatch(r"\d+([.,]\d+)?", digits):
        raise BadCell("is not a number")
    number = Decimal(digits.replace(",", ".")) * _MULTIPLES.get(multiple, 1)
    return min(round(number), MAX_IMPORTED_POPULARITY)


def flag(cell: str) -> bool | None:
    if not (word := fold(scalar(cell))):
        return None
    if word in ("1", "true", "yes", "y", "x", "oui", "vrai", "ja", "wahr", "si", "verdadero"):
        return True
    if word not in ("0", "false", "no", "n", "non", "faux", "nein", "falsch", "falso"):
        raise BadCell("is neither yes nor no")
    return False


def adult_mark(cell: str) -> bool | None:
    """Many adult games lack Steam's descriptors, so their absence says nothing."""
    if isinstance(structure := _structure(cell), dict):
        ids = structure.get("ids")
        return (isinstance(ids, list) and not _ADULT_DESCRIPTORS.isdisjoint(map(str, ids))) or None
    return flag(cell)


def address(cell: str) -> str:
    """Addresses are kept for browsers to show, and never fetched."""
    url = scalar(cell)
    url = f"https:{url}" if url.startswith("//") else url
    url = _IGDB_THUMBNAIL.sub("t_1080p", url)
    if len(url) > MAX_URL_LENGTH:
        raise BadCell("is too long for an address")
    try:
        if url:
            https_only(url)
    except ValidationError as error:
        raise BadCell("is not an https address") from error
    return url


def addresses(cell: str) -> list[str]:
    structure = _structure(cell)
    split = re.split(r"[\s,;|]+(?=https?://|//)", cell)
    return list(filter(None, map(address, split if structure is None else _items(structure))))
