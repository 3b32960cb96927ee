from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from catalog.importing import jobs
from catalog.importing.importer import Options, source_name
from catalog.importing.report import ImportReport, Interrupted, Refused
from catalog.importing.scores import SCALES
from crosshoc_site.foundation.database.faults import diagnose


def field_and_column(text: str) -> tuple[str, str]:
    field, equals, column = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write it as FIELD=COLUMN, such as title=Spielname")
    return field.strip().lower(), column.strip()


class Command(BaseCommand):
    help = "Adds the games in a CSV, TSV, XLSX, JSON or XML file. Running it again is harmless."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="report, but change nothing")
        parser.add_argument("--draft", action="store_true", help="add new games as drafts")
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            type=field_and_column,
            metavar="FIELD=COLUMN",
            help="name a column that is not recognised; with no column, leave the field out",
        )
        parser.add_argument("--source", help="whose list this is; the file's name by default")
        parser.add_argument("--sheet", default="", help="which sheet of a workbook to read")
        parser.add_argument("--encoding", default="", help="such as mac-roman or shift-jis")
        parser.add_argument("--no-header", action="store_true", help="the first row is a game")
        for whose in ("critic", "user"):
            parser.add_argument(
                f"--{whose}-scale",
                type=int,
                choices=SCALES,
                help=f"what {whose}s' scores are out of",
            )
        parser.add_argument(
            "--restore-deleted", action="store_true", help="bring back games that staff deleted"
        )
        order = parser.add_mutually_exclusive_group()
        order.add_argument(
            "--day-first", action="store_const", const=True, help="01/02/2024 is 1 February"
        )
        order.add_argument(
            "--month-first",
            action="store_const",
            const=False,
            dest="day_first",
            help="01/02/2024 is 2 January",
        )

    def handle(self, *, file: Path, dry_run: bool, **flags: Any) -> None:
        options = Options(
            source=source_name(flags["source"], file.name),
            mapping={
                field: "\n".join(c for f, c in flags["map"] if f == field)
                for field, _ in flags["map"]
            },
            encoding=flags["encoding"],
            has_header=not flags["no_header"],
            day_first=flags["day_first"],
            draft=flags["draft"],
            dry_run=dry_run,
            sheet=flags["sheet"],
            critic_scale=flags["critic_scale"],
            user_scale=flags["user_scale"],
            is_source_a_file_name=not flags["source"],
            restore_deleted=flags["restore_deleted"],
        )
        try:
            report = _import_with_progress(file, options)
        except OSError as error:
            if diagnose(error):
                raise
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
        except Refused as refusal:
            raise CommandError(f"{refusal} Nothing was changed.") from refusal
        except Interrupted as error:
            raise CommandError(str(error)) from error
        self._print(report, dry_run=dry_run)

    def _print(self, report: ImportReport, *, dry_run: bool) -> None:
        read_as = report.read_as
        used = [f"{name} → {read_as[name]}" for name in report.header if name in read_as]
        self.stdout.write(f"Columns: {', '.join(used)}")
        if unused := [name for name in report.header if name not in read_as]:
            self.stdout.write(f"Not used: {', '.join(unused)}")
        for note in report.notes + report.warnings:
            self.stdout.write(note)
        for problem in report.problems:
            self.stdout.write(f"{report.unit} {problem.line}: {problem.reason}.")
        self.stdout.write(
            f"{report.rows:,} rows: {report.added:,} games added, {report.updated:,} updated, "
            f"{report.unchanged:,} unchanged; {report.merged:,} rows merged into those, "
            f"{report.skipped:,} skipped."
        )
        if report.possible_duplicates:
            self.stdout.write(f"Possible duplicates in the admin: {report.possible_duplicates:,}.")
        if dry_run:
            self.stdout.write("This was a dry run, so nothing was changed.")


def _import_with_progress(file: Path, options: Options) -> ImportReport:
    data = file.read_bytes()
    columns = [*Progress.get_default_columns(), MofNCompleteColumn()]
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=5) as progress:
        task = progress.add_task("Importing", visible=False)
        return jobs.run_now(
            file.name,
            data,
            options,
            lambda done, total: progress.update(task, completed=done, total=total, visible=True),
        )
