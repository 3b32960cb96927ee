"""Adds a sheet's units to the games that its rows name. A second run changes nothing."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from django.db import transaction

from catalog import services as catalog
from catalog.importing import values
from catalog.importing.merging import MAX_YEARS_APART
from catalog.importing.report import BadCell, ImportReport, Refused
from catalog.models import Game
from catalog.models.labels import MAX_LABEL_LENGTH
from catalog.text import title_key
from deck.models import Offer
from deck.stock import encryption, offers, sheets, units
from deck.stock.sheets import Row

_WITH_YEAR = re.compile(r"(.+?)\s*\(([12]\d{3})\)")


def import_stock(
    data: bytes, *, sheet: str = "", encoding: str = "", dry_run: bool = False, most_rows: int = 0
) -> ImportReport:
    report = ImportReport()
    rows = sheets.read_rows(data, sheet, encoding, report)
    if most_rows and len(rows) > most_rows:
        raise Refused(f"That is over {most_rows:,} rows. Split it, or use import_stock.")
    run = _Run(report, dry_run)
    for game_id, its_rows in run.by_game(rows).items():
        run.stock_game(game_id, its_rows)
    report.problems.sort()
    return report


def summary(report: ImportReport) -> str:
    counts = f"{report.added:,} added, {report.unchanged:,} in stock already"
    return f"{report.rows:,} row{'s' * (report.rows != 1)}: {counts}, {report.skipped:,} skipped."


@dataclass
class _Run:
    report: ImportReport
    dry_run: bool
    # The first line on which each unit was met.
    seen: dict[object, int] = field(default_factory=dict)

    def by_game(self, rows: list[Row]) -> dict[int, list[Row]]:
        namesakes, found = _namesakes(rows), defaultdict(list)
        for row in rows:
            try:
                found[_game_of(row, namesakes).pk].append(row)
            except BadCell as problem:
                # Its game may have been renamed or merged since the sheet was first read.
                if row.kind != Offer.Kind.COPY and units.twin_of(Offer(), row.text):
                    self.report.unchanged += 1
                else:
                    self.report.skip(row.line, str(problem))
        return found

    @transaction.atomic
    def stock_game(self, game_id: int, rows: list[Row]) -> None:
        game = catalog.lock_game(game_id)
        known, new = offers.stored(game), defaultdict(list)
        unlimited = [] if known else offers.all_of(game)
        for row in rows:
            try:
                offer = _offer_for(row, game, known, unlimited)
                if self._is_new(offer, row):
                    known += [] if any(offer is each for each in known) else [offer]
                    new[offer.platform].append(row.text)
            except BadCell as problem:
                self.report.skip(row.line, str(problem))
        for offer in known:
            if new[offer.platform] and not self.dry_run:
                units.save_offer(offer, new[offer.platform])
        if known and any(not offers.named(o.platform, known) for o in unlimited if o.platform):
            self.report.warnings.append(
                f"{game} can now be leased only on {' and '.join(o.platform for o in known)}. "
                "For another platform, add an offer in the admin."
            )

    def _is_new(self, offer: Offer, row: Row) -> bool:
        if twin := units.twin_of(offer, row.text):
            if twin.offer_id != offer.pk:
                raise BadCell(f"this {offer.kind} is in stock for {twin.offer}")
            self.report.unchanged += 1
            return False
        mark: object = encryption.current().fingerprint(row.text)
        mark = (offer.game_id, offer.platform, mark) if offer.kind == Offer.Kind.COPY else mark
        if (first := self.seen.setdefault(mark, row.line)) != row.line:
            raise BadCell(f"{self.report.unit.lower()} {first} has the same {offer.kind}")
        self.report.added += 1
        return True


def _readings(row: Row) -> list[tuple[str, int | None]]:
    """The title as it stands, or else with "(2016)" at its end taken for its year."""
    dated = _WITH_YEAR.fullmatch(row.title)
    readings = [(row.title, row.year), *([(dated[1], int(dated[2]))] if dated else [])]
    return [(title_key(title), year) for title, year in readings]


def _namesakes(rows: list[Row]) -> dict[str, list[Game]]:
    keys, found = {key for row in rows for key, _ in _readings(row)}, defaultdict(list)
    for game in Game.objects.filter(title_key__among=list(keys)).order_by("id"):
        found[game.title_key].append(game)
    return {key: [g for g in games if not g.is_sample] or games for key, games in found.items()}


def _game_of(row: Row, namesakes: dict[str, list[Game]]) -> Game:
    readings = ((namesakes[key], year) for key, year in _readings(row) if key in namesakes)
    games, year = next(readings, ([], None))
    if year:
        near = [game for game in games if abs((game.year or year) - year) <= MAX_YEARS_APART]
        games = [game for game in near if game.year == year] or near
    if len(games) > 1 and row.platform:
        games = [game for game in games if offers.named(row.platform, offers.all_of(game))] or games
    if len(games) > 1:
        raise BadCell(f"this fits {' and '.join(map(str, games[:5]))}; add the year")
    if not games:
        raise BadCell(f"no game{f' of {year}' if year else ''} is called {row.title[:100]!r}")
    return games[0]


def _offer_for(row: Row, game: Game, known: list[Offer], unlimited: list[Offer]) -> Offer:
    """One of those that are `known`, or else a new one."""
    platform = _platform_of(row, unlimited or known)
    if not (offer := offers.named(platform, known)):
        usual = offers.named(platform, unlimited)
        return Offer(game=game, platform=usual.platform if usual else platform, kind=row.kind)
    if offer.is_unlimited or (row.is_kind_given and row.kind != offer.kind):
        raise BadCell(f"{offer} is set to “{offer.get_kind_display()}” in the admin")
    return offer


def _platform_of(row: Row, present: list[Offer]) -> str:
    """A row may leave it out for a game that has only one."""
    named = values.names(row.platform) or [each.platform for each in present if each.platform]
    if len(named) != 1:
        raise BadCell(f"name one platform: {' or '.join(named)}".rstrip(": "))
    return named[0][:MAX_LABEL_LENGTH]
