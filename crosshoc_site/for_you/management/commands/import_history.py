from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from catalog.importing.report import Refused
from catalog.recommending.history import History, read_history, replace_history
from catalog.recommending.training import train
from crosshoc_site.for_you.services import libraries


class Command(BaseCommand):
    help = "Learns recommendations from a sheet of member and title, in place of any earlier one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="report, but change nothing")
        parser.add_argument("--sheet", default="", help="which sheet of a workbook to read")
        parser.add_argument("--encoding", default="", help="such as cp1252 or shift-jis")

    def handle(self, *, file: Path, dry_run: bool, sheet: str, encoding: str, **flags: Any) -> None:
        try:
            history = read_history(file.read_bytes(), sheet=sheet, encoding=encoding)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
        except Refused as refusal:
            raise CommandError(f"{refusal} Nothing was changed.") from refusal
        self._report(history)
        if not history.libraries:
            raise CommandError("No row names a game in the catalog. Nothing was changed.")
        if dry_run:
            self.stdout.write("This was a dry run, so nothing was changed.")
            return
        if replaced := replace_history(history):
            self.stdout.write(f"It replaces the earlier history, of {replaced:,} members.")
        self.stdout.write(f"Games that recommendations are learned for: {train(libraries()):,}.")

    def _report(self, history: History) -> None:
        report = history.report
        problems = [f"{report.unit} {each.line}: {each.reason}." for each in report.problems]
        counts = f"Rows: {report.rows:,}. Skipped: {report.skipped:,}."
        for line in [*report.warnings, *problems, f"{counts} Members: {len(history.libraries):,}."]:
            self.stdout.write(line)
