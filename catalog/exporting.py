"""Writing games to a file that imports back unchanged."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import IO, Any

from django.db.models import QuerySet

from catalog.editions.grouping import place_of
from catalog.importing import own_files
from catalog.labels import links_of
from catalog.models import Game, Precision, Screenshot
from catalog.models.querying import IS_EDITION
from crosshoc_site.foundation.database.batches import IDS_A_STATEMENT, batches
from crosshoc_site.foundation.files.spreadsheets import MAX_CELL_LENGTH, write_csv, write_xlsx

Record = dict[str, Any]
Records = Callable[[], Iterable[Record]]
HEADER = list(own_files.COLUMNS.values())
# An emoji counts twice towards a cell's limit.
PART_LENGTH = MAX_CELL_LENGTH // 2

_AS_STORED = ["title", "publisher", "age_rating", "players", "status", "badge", "tagline", "scene"]
_AS_STORED += ["featured_position", "cover_url"]


def export_games(games: QuerySet[Game], kind: str, file: IO[bytes]) -> int:
    """`kind` is one of `WRITERS`. Return how many games were written."""
    ids = list(games.order_by("id").values_list("id", flat=True))
    batched = list(batches(ids, IDS_A_STATEMENT))
    WRITERS[kind](file, lambda: (record for some in batched for record in _records(list(some))))
    return len(ids)


def _records(ids: list[int]) -> Iterator[Record]:
    labels = {name: links_of(name, ids, "name") for name in ("platforms", "developers", "tags")}
    genres, screenshots = links_of("genres", ids, "name"), _screenshots(ids)
    parents = dict(Game.objects.filter(IS_EDITION, pk__in=ids).values_list("pk", "parent__uid"))
    for game in Game.objects.filter(pk__in=ids).order_by("id"):
        facts = _facts(game) | {name: sorted(links[game.pk]) for name, links in labels.items()}
        facts |= {"genres": genres[game.pk], "screenshots": screenshots[game.pk]}
        facts |= {"part_of": str(parents.get(game.pk, "")), "part_kind": place_of(game).kind}
        yield {column: facts[field] for field, column in own_files.COLUMNS.items()}


def _facts(game: Game) -> Record:
    return {name: getattr(game, name) for name in _AS_STORED} | {
        "id": str(game.uid),
        "other_names": game.other_names.splitlines(),
        "description": game.description.replace("\r\n", "\n"),
        "released": game.release_text
        if game.release_precision == Precision.QUARTER
        else game.release_in_iso,
        "critic_score": float(game.imported_score) if game.imported_score else None,
        "own_price": float(game.own_price) if game.own_price else None,
        "popularity": game.imported_popularity,
        "adult": game.is_adult,
        "sample": game.is_sample,
        "unreleased": game.is_unreleased,
    }


def _screenshots(ids: list[int]) -> defaultdict[int, list[str]]:
    """Uploaded pictures stay on this site, so only addresses and the samples' scenes are listed."""
    found = defaultdict(list)
    shots = Screenshot.objects.filter(game__in=ids, image="")
    for game_id, url, scene in shots.values_list("game_id", "url", "scene"):
        found[game_id].append(url or own_files.SCENE_PREFIX + scene)
    return found


def _cells(records: Iterable[Record]) -> Iterator[list[Any]]:
    yield HEADER
    for record in records:
        yield [own_files.list_cell(v) if isinstance(v, list) else v for v in record.values()]


def _continued_cells(records: Records) -> Iterator[list[Any]]:
    """Text too long for a spreadsheet's cell goes on in further columns."""
    widths = [1] * len(HEADER)
    for row in _cells(records()):
        widths = [max(width, len(_parts(cell))) for width, cell in zip(widths, row, strict=True)]
    more = [(index, part) for index, width in enumerate(widths) for part in range(1, width)]
    yield HEADER + [own_files.continuation(HEADER[index], part) for index, part in more]
    for row in islice(_cells(records()), 1, None):
        parts = list(map(_parts, row))
        rest = ["".join(parts[index][part : part + 1]) for index, part in more]
        yield [each[0] for each in parts] + rest


def _parts(cell: Any) -> list[Any]:
    if not isinstance(cell, str) or len(cell) <= PART_LENGTH:
        return [cell]
    return [cell[start : start + PART_LENGTH] for start in range(0, len(cell), PART_LENGTH)]


def _write_json(file: IO[bytes], records: Records) -> None:
    file.write(b"[")
    for number, record in enumerate(records()):
        file.write(b",\n  " if number else b"\n  ")
        file.write(json.dumps(record, ensure_ascii=False).encode())
    file.write(b"\n]\n")


def _write_json_lines(file: IO[bytes], records: Records) -> None:
    file.writelines(f"{json.dumps(record, ensure_ascii=False)}\n".encode() for record in records())


WRITERS: dict[str, Callable[[IO[bytes], Records], None]] = {
    "csv": lambda file, records: write_csv(file, _cells(records())),
    "xlsx": lambda file, records: write_xlsx(file, _continued_cells(records), "Games"),
    "json": _write_json,
    "jsonl": _write_json_lines,
}
