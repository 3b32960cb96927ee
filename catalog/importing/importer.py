"""An import from start to end. The whole file is read and judged before anything is written."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from django.db import connection, transaction

from catalog.importing import columns
from catalog.importing.changes import LABEL_FIELDS, GenreWords, plan_change
from catalog.importing.delimited import read_table
from catalog.importing.matching import group_rows
from catalog.importing.merging import Group
from catalog.importing.report import Refused, Report
from catalog.importing.rows import Row, read_rows
from catalog.importing.storing import store
from catalog.models import Game, Status
from crosshoc_site.common.batches import batches
from crosshoc_site.common.heartbeat import is_server_running

GAMES_A_BATCH = 500
# SQLite has one writer at a time, and a Neo Crush move has to wait for the batch that holds it.
GAMES_A_POLITE_BATCH = 80
# A waiting writer tries again at least every 25 ms, so it gets in during a rest this long.
POLITE_REST_SECONDS = 0.03


@dataclass(frozen=True)
class Options:
    source: str
    mapping: Mapping[str, str] = field(default_factory=dict)
    day_first: bool | None = None
    draft: bool = False
    dry_run: bool = False


def import_games(
    data: bytes, options: Options, on_progress: Callable[[int, int], object] = lambda *_: None
) -> Report:
    """Each batch commits by itself, so an interrupted import is finished by running it again."""
    report = Report()
    groups = group_rows(_read(data, options, report), options.source)
    genre_words = GenreWords()
    is_polite = connection.vendor == "sqlite" and is_server_running()
    for batch in batches(groups, GAMES_A_POLITE_BATCH if is_polite else GAMES_A_BATCH):
        _import_batch(batch, options, genre_words, report)
        on_progress(report.added + report.updated + report.unchanged, len(groups))
        if is_polite:
            time.sleep(POLITE_REST_SECONDS)
    if report.added and not options.dry_run:
        _update_planner_statistics()
    report.problems.sort()
    return report


def _read(data: bytes, options: Options, report: Report) -> list[Row]:
    columns.check_fields(options.mapping)
    table = read_table(data, partial(columns.rate_header, chosen=options.mapping), report)
    found = columns.recognise(table, options.mapping, report)
    rows = read_rows(table, found, day_first=options.day_first, report=report)
    if not rows:
        raise Refused("No row has a title.")
    return rows


@transaction.atomic
def _import_batch(
    groups: Sequence[Group], options: Options, genre_words: GenreWords, report: Report
) -> None:
    # Locked and read afresh, in case staff have edited a game since it was matched.
    known = Game.objects.filter(pk__in=[group.game_id for group in groups if group.game_id])
    locked = known.select_for_update(no_key=True).order_by("id")
    stored = {game.pk: game for game in locked.prefetch_related(*LABEL_FIELDS, "screenshots")}
    status = Status.DRAFT if options.draft else Status.PUBLISHED
    changes = []
    for group in groups:
        game = stored.get(group.game_id or 0) or Game(status=status, imported_from=options.source)
        changes.append(plan_change(game, group.rows, options.source, genre_words))
        if not game.pk:
            report.added += 1
        elif changes[-1].changes_anything:
            report.updated += 1
        else:
            report.unchanged += 1
    if not options.dry_run:
        store(changes, options.source)


def _update_planner_statistics() -> None:
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            if table.startswith("catalog_"):
                cursor.execute(f"ANALYZE {connection.ops.quote_name(table)}")
