"""Reading XML: the elements of one name are the games, and their children the columns."""

import re
from collections import defaultdict
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from catalog.importing.records import MAX_DEPTH, Record, table_of
from catalog.importing.report import ImportReport, Refused
from catalog.importing.tables import NO_TABLE, Hints, RateHeader, Table

_PAGE_OR_FEED = re.compile(r"<(!doctype html|html|body|table|div|rss|feed|svg)[\s>]", re.IGNORECASE)
_DECLARATION = re.compile(r"\A(\s*)(<\?xml.*?\?>)?", re.DOTALL)


def read_table(text: str, hints: Hints, report: ImportReport) -> Table:
    if _PAGE_OR_FEED.search(text[:1000].partition("<![CDATA[")[0]):
        raise Refused(f"This is a web page or a feed. {NO_TABLE}")
    root = _parsed(text)
    if not (games := _games(root, hints.rate)):
        raise Refused("This XML holds no list of games.")
    if root.find("LaunchBox") is not None:
        # Elsewhere a column of notes is private, and must not be published.
        for game in games:
            game["Description"] = game.pop("Notes", "")
    return table_of(games, hints, report)


def _parsed(text: str) -> Element:
    # ES-DE writes its settings beside the list, which gives the file two roots.
    rooted = text if "<!DOCTYPE" in text else _DECLARATION.sub(r"<file>\1", text) + "</file>"
    try:
        root: Element = fromstring(rooted)
    except DefusedXmlException as error:
        raise Refused("This XML defines entities of its own, which are not read.") from error
    except (ParseError, UnicodeError) as error:
        raise Refused(f"This XML is broken: {error}.") from error
    return root


def _games(root: Element, rate: RateHeader) -> list[Record]:
    """Folders and other names have titles too, so elements that are called games come first."""
    kinds: defaultdict[tuple[int, str], list[Element]] = defaultdict(list)
    level = [root]
    for depth in range(MAX_DEPTH):
        level = [child for parent in level for child in parent if len(child) or child.attrib]
        for element in level:
            kinds[depth, _name(element.tag).lower()].append(element)

    def likelihood(kind: tuple[int, str]) -> tuple[bool, int, int]:
        rating = rate(list({name for each in kinds[kind][:200] for name in _record(each)}))
        return kind[1] == "game", rating, len(kinds[kind])

    return list(map(_record, kinds[max(kinds, key=likelihood)])) if kinds else []


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _record(element: Element) -> Record:
    found: defaultdict[str, list[Any]] = defaultdict(list)
    for child in element:
        texts = [text.strip() for text in child.itertext() if text.strip()]
        is_prose = bool((child.text or "").strip())
        found[_name(child.tag)] += ["".join(child.itertext()).strip()] if is_prose else texts
    attributes = {_name(name): value for name, value in element.attrib.items()}
    return Record(attributes | {n: v[0] if len(v) == 1 else v or "" for n, v in found.items()})
