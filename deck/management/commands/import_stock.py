from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from catalog.importing.report import Refused
from deck.stock.importing import import_stock, summary


class Command(BaseCommand):
    help = "Adds the keys, accounts or copies in a sheet. Running it again changes nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="report, but change nothing")
        parser.add_argument("--sheet", default="", help="which sheet of a workbook to read")
        parser.add_argument("--encoding", default="", help="such as cp1252 or shift-jis")

    def handle(self, *, file: Path, dry_run: bool, sheet: str, encoding: str, **flags: Any) -> None:
        try:
            data = file.read_bytes()
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
        try:
            report = import_stock(data, sheet=sheet, encoding=encoding, dry_run=dry_run)
        except Refused as refusal:
            raise CommandError(f"{refusal} Nothing was changed.") from refusal
        problems = [f"{report.unit} {each.line}: {each.reason}." for each in report.problems]
        for line in [*report.warnings, *problems, summary(report)]:
            self.stdout.write(line)
        if dry_run:
            self.stdout.write("This was a dry run, so nothing was changed.")
