"""Reading JSON and JSON Lines: a list of games, wherever in the file it is."""

import json
import re
from collections.abc import Iterator
from typing import Any

from catalog.importing.report import ImportReport, Refused
from catalog.importing.tables import Header, Hints, Line, RateHeader, Table, accept_header

MAX_DEPTH = 6

# These have a "name" too, but belong to the game that holds them.
_LISTS_OF_A_GAME = {"genres", "tags", "platforms", "developers", "publishers", "screenshots"}
_LISTS_OF_A_PAGE = ("results", "games", "items", "data")
_WHOLE_OBJECT_ON_A_LINE = re.compile(r"^\{.*\},? *$", re.MULTILINE)
_STRING_OR_BRACE = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}]', re.DOTALL)
_SIGN_OF_EXTRAS = re.compile(r"```|(?<![^\s,])//|,\s*[]}]")
_STRING_OR_EXTRA = re.compile(r'("[^"\\\n]*(?:\\.[^"\\\n]*)*")|(?:```|//).*|,(?=\s*[]}])')
_BETWEEN_VALUES = re.compile(r"[\s,\x1e\ufeff]*")
_LINE_END = re.compile(r"\r\n?")


class Record(dict[str, Any]):
    line = 0


def read_table(text: str, hints: Hints, report: ImportReport) -> Table:
    rate = hints.rate
    values = list(_values(_without_extras(_LINE_END.sub("\n", text)), report))
    found = [record for value in values for record in _records(value, rate, len(values) > 1)]
    if not found:
        raise Refused("This JSON holds no list of games.")
    return table_of(list(map(_with_companies, found)), hints, report)


def table_of(found: list[Record], hints: Hints, report: ImportReport) -> Table:
    names = list(dict.fromkeys(name for record in found for name in record))
    if len({record.line for record in found} - {0}) < len(found):
        # With several games on a line, its number would not lead to any of them.
        report.unit = "Record"
        for number, record in enumerate(found, 1):
            record.line = number
    accept_header(Header(Line(found[0].line, names), hints.rate(names)), report)
    report.rows += len(found)
    rows = [Line(record.line, [_cell(record.get(name)) for name in names]) for record in found]
    return Table(found[0].line, report.header, rows)


def _with_companies(game: Record) -> Record:
    """IGDB has one list of companies, each with a flag for what it did."""
    if isinstance(companies := game.get("involved_companies"), list):
        for role in ("developer", "publisher"):
            named = [c.get("company") for c in companies if isinstance(c, Record) and c.get(role)]
            game[f"{role}s"] = named or game.get(f"{role}s")
    return game


def _without_extras(text: str) -> str:
    """Drop what people leave in JSON that they edit or paste, and keep every line in its place."""
    if not _SIGN_OF_EXTRAS.search(text):
        return text
    return _STRING_OR_EXTRA.sub(lambda found: found[1] or "", text)


def _values(text: str, report: ImportReport) -> Iterator[Any]:
    """Yield each of the file's values. In JSON Lines, a broken line spoils only itself."""
    objects: list[Record] = []

    def remember(pairs: list[tuple[str, Any]]) -> Record:
        objects.append(Record(pairs))
        return objects[-1]

    decoder = json.JSONDecoder(object_pairs_hook=remember, strict=False)
    is_lines = _is_json_lines(text)
    position, line = 0, 1
    while (start := _after_separators(text, position)) < len(text):
        line += text.count("\n", position, start)
        objects.clear()
        try:
            value, position = _decode(decoder, text, start, by_line=is_lines)
        except (ValueError, RecursionError) as error:
            if not is_lines or text[start] == "[":
                raise _broken(error) from error
            report.rows += 1
            report.skip(line, "this line is not valid JSON")
            position = _end_of_line(text, start)
            continue
        line = _number_lines(objects, text, range(start, position), line)
        yield value


def _is_json_lines(text: str) -> bool:
    first_line = text.lstrip()[: 10**6].partition("\n")[0].rstrip()
    opens_a_document = first_line.endswith(("{", "[", ",")) and not first_line.endswith("},")
    return (
        "\n" in text.strip() and not opens_a_document and bool(_WHOLE_OBJECT_ON_A_LINE.search(text))
    )


def _decode(decoder: json.JSONDecoder, text: str, start: int, *, by_line: bool) -> tuple[Any, int]:
    if not by_line or text[start] == "[":
        return decoder.raw_decode(text, start)
    value, length = decoder.raw_decode(text[start : _end_of_line(text, start)])
    return value, start + length


def _after_separators(text: str, position: int) -> int:
    found = _BETWEEN_VALUES.match(text, position)
    return found.end() if found else position


def _end_of_line(text: str, start: int) -> int:
    return end if (end := text.find("\n", start)) >= 0 else len(text)


def _broken(error: Exception) -> Refused:
    if isinstance(error, json.JSONDecodeError):
        place = f"line {error.lineno}, column {error.colno}"
        return Refused(f"This JSON is broken at {place}: {error.msg.lower()}.")
    return Refused("This JSON is nested too deeply, or holds a number that is too long.")


def _number_lines(objects: list[Record], text: str, span: range, line: int) -> int:
    """The decoder tells no positions, but makes objects in the order that their braces close."""
    closing, opened, counted = iter(objects), [], span.start
    for token in _STRING_OR_BRACE.finditer(text, span.start, span.stop):
        if token[0] == "{":
            line += text.count("\n", counted, token.start())
            counted = token.start()
            opened.append(line)
        elif token[0] == "}":
            next(closing).line = opened.pop()
    return line + text.count("\n", counted, span.stop)


def _records(value: Any, rate: RateHeader, is_one_of_many: bool) -> list[Record]:
    """Of all that could be the list, take the likeliest, and of those the outermost."""
    if isinstance(value, Record) and is_one_of_many and _rating([value], rate):
        return [value]
    lists = [[_unwrapped(each, rate) for each in found] for found in _lists(value, 0) if found]
    return max(lists, key=lambda found: _rating(found, rate), default=[])


def _rating(records: list[Record], rate: RateHeader) -> int:
    return rate(list({name for record in records[:200] for name in record}))


def _lists(value: Any, depth: int) -> Iterator[list[Record]]:
    if isinstance(value, list):
        yield _as_records(value) if depth == 0 else [v for v in value if isinstance(v, Record)]
        yield [each for item in value if isinstance(item, Record) for each in _in_page(item)]
    elif isinstance(value, Record) and depth < MAX_DEPTH:
        yield _from_columns(value)
        if all(isinstance(child, Record) for child in value.values()):
            yield list(value.values())
        for name, child in value.items():
            if isinstance(child, Record) or name.lower() not in _LISTS_OF_A_GAME:
                yield from _lists(child, depth + 1)
        yield [value]


def _in_page(page: Record) -> list[Record]:
    """For a list of an API's pages, saved one after the other."""
    lists = [page[name] for name in _LISTS_OF_A_PAGE if isinstance(page.get(name), list)]
    return [each for found in lists for each in found if isinstance(each, Record)]


def _as_records(items: list[Any]) -> list[Record]:
    if items and all(isinstance(item, list) for item in items):
        return [Record(zip(map(str, items[0]), item, strict=False)) for item in items[1:]]
    return [_as_record(item) for item in items]


def _as_record(item: Any) -> Record:
    if isinstance(item, Record):
        return item
    return Record(title=item) if isinstance(item, str) else Record()


def _from_columns(value: Record) -> list[Record]:
    """The two shapes that pandas writes, other than a list."""
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return _as_records([value["columns"], *value["data"]])
    columns = list(value.values())
    if not all(isinstance(each, Record) and all(map(str.isdigit, each)) for each in columns):
        return []
    rows = dict.fromkeys(row for column in columns for row in column)
    return [Record({name: column.get(row) for name, column in value.items()}) for row in rows]


def _unwrapped(record: Record, rate: RateHeader) -> Record:
    """Lift the game out of a wrapper such as {"success": true, "data": {…}}."""
    for name in ("data", "game", "attributes", "fields", "node"):
        if isinstance(inner := record.get(name), Record) and rate(list(inner)):
            lifted = Record({key: value for key, value in record.items() if key != name} | inner)
            lifted.line = record.line
            return lifted
    return record


def _cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
