from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from catalog.exporting import WRITERS, export_games
from catalog.models import Game


class Command(BaseCommand):
    help = "Writes every game to a file that import_games reads back unchanged."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--format", choices=WRITERS, help="the file's ending by default")

    def handle(self, *, file: Path, **flags: Any) -> None:
        kind = flags["format"] or file.suffix.lower().removeprefix(".")
        if kind not in WRITERS:
            raise CommandError(f"End the file's name in .{', .'.join(WRITERS)}, or add --format.")
        # Made elsewhere first, so that a failure on the way leaves an earlier export whole.
        with TemporaryFile() as draft:
            count = export_games(Game.objects.all(), kind, draft)
            draft.seek(0)
            try:
                with file.open("wb") as target:
                    copyfileobj(draft, target)
            except OSError as error:
                raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(f"{count:,} games written to {file}.")
