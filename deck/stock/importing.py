"""Adds a sheet's units to the games that its rows name. A second run changes nothing."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from django.db import transaction

from catalog.importing import values
from catalog.importing.namesakes import Namesakes
from catalog.importing.report import BadCell, ImportReport, Refused
from catalog.models import Game
from crosshoc_site.foundation.database.batches import batches
from deck.models import Offer, Unit
from deck.stock import offers, sheets, units
from deck.stock.sheets import Row

# Few enough that SQLite's other writers hardly wait.
GAMES_A_BATCH = 100
# A platform is shown to everybody, so a key in the wrong column must not become one.
_LIKE_A_PLATFORM = re.compile(r"[^\W\d_]+\d{0,4}( \w{1,8}){0,2}")


def import_stock(
    data: bytes, *, sheet: str = "", encoding: str = "", dry_run: bool = False, most_rows: int = 0
) -> ImportReport:
    report = ImportReport()
    rows = sheets.read_rows(data, sheet, encoding, report)
    if most_rows and len(rows) > most_rows:
        raise Refused(f"That is over {most_rows:,} rows. Split it, or use import_stock.")
    run = _Run(report, dry_run, offers.PlatformNames())
    by_game = run.by_game(rows)
    for game_ids in batches(sorted(by_game), GAMES_A_BATCH):
        run.stock_games({pk: by_game[pk] for pk in game_ids})
    report.problems.sort()
    return report


def summary(report: ImportReport) -> str:
    counts = f"{report.added:,} added, {report.unchanged:,} in stock already"
    return f"{report.rows:,} row{'s' * (report.rows != 1)}: {counts}, {report.skipped:,} skipped."


@dataclass
class _Run:
    report: ImportReport
    dry_run: bool
    names: offers.PlatformNames
    # The first line on which each unit was met.
    seen: dict[object, int] = field(default_factory=dict)

    def by_game(self, rows: list[Row]) -> dict[int, list[Row]]:
        namesakes, found, lost = Namesakes(row.title for row in rows), defaultdict(list), {}
        for row in rows:
            try:
                found[self._game_of(row, namesakes).pk].append(row)
            except BadCell as problem:
                lost[row] = str(problem)
        # Its game may have been renamed or merged since the sheet was first read.
        stored = units.with_fingerprints(row.fingerprint for row in lost)
        for row, problem_text in lost.items():
            if row.kind != Offer.Kind.COPY and stored[row.fingerprint]:
                self.report.unchanged += 1
            else:
                self.report.skip(row.line, problem_text)
        return found

    def _game_of(self, row: Row, namesakes: Namesakes) -> Game:
        def is_on_the_platform(game: Game) -> Offer | None:
            return self.names.find(row.platform, self.names.unlimited(game))

        return namesakes.find(row.title, row.year, is_on_the_platform)

    @transaction.atomic
    def stock_games(self, rows: dict[int, list[Row]]) -> None:
        games = list(Game.objects.filter(pk__in=rows).locked())
        known = offers.stored_for(games)
        stored = units.with_fingerprints(row.fingerprint for each in rows.values() for row in each)
        new = [
            unit
            for game in games
            for unit in self._plan(game, rows[game.pk], known[game.pk], stored)
        ]
        if new and not self.dry_run:
            units.store(new)

    def _plan(
        self, game: Game, rows: list[Row], known: list[Offer], stored: dict[str, list[Unit]]
    ) -> list[Unit]:
        was_unlimited, listed, new = not known, self.names.unlimited(game), []
        for row in rows:
            try:
                offer = self._offer_for(row, game, known, listed)
                if self._is_new(row, offer, units.twin_among(stored[row.fingerprint], offer)):
                    known += [] if any(offer is each for each in known) else [offer]
                    new.append(Unit(offer=offer).set_text(row.text))
            except BadCell as problem:
                self.report.skip(row.line, str(problem))
        if was_unlimited and 0 < len(known) < len(listed):
            self.report.warnings.append(
                f"{game} can now be leased only on {' and '.join(o.platform for o in known)}. "
                "For another platform, add an offer in the admin."
            )
        return new

    def _offer_for(self, row: Row, game: Game, known: list[Offer], listed: list[Offer]) -> Offer:
        """One that is `known`, or else a new one, on a platform that the game is `listed` for."""
        choices = list(dict.fromkeys(each.platform for each in known + listed))
        named = values.names(row.platform) or [each.platform for each in known or listed]
        if len(named) != 1:
            raise BadCell(f"name one platform: {' or '.join(choices)}".rstrip(": "))
        if offer := self.names.find(named[0], known):
            if offer.kind != row.kind:
                raise BadCell(f"{offer} is set to “{offer.get_kind_display()}” in the admin")
            return offer
        if usual := self.names.find(named[0], listed):
            return Offer(game=game, platform=usual.platform, kind=row.kind)
        if not listed and _LIKE_A_PLATFORM.fullmatch(named[0]):
            return Offer(game=game, platform=named[0][:100], kind=row.kind)
        has = f", only for {' and '.join(choices)}" if choices else ""
        raise BadCell(f"{game} is not listed for that platform{has}; add it to the game first")

    def _is_new(self, row: Row, offer: Offer, twin: Unit | None) -> bool:
        if twin and twin.offer_id != offer.pk:
            raise BadCell(f"this {offer.kind} is in stock for {twin.offer}")
        if twin and offer.kind == Offer.Kind.ACCOUNT and twin.text != row.text:
            raise BadCell(f"this login is {twin}, with another password; reset it in the admin")
        if twin:
            self.report.unchanged += 1
            return False
        is_copy = offer.kind == Offer.Kind.COPY
        mark = (offer.game_id, offer.platform, row.fingerprint) if is_copy else row.fingerprint
        if (first := self.seen.setdefault(mark, row.line)) != row.line:
            same = "label; give each copy its own" if is_copy else offer.kind
            raise BadCell(f"{self.report.unit.lower()} {first} has the same {same}")
        self.report.added += 1
        return True
