from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from catalog.exporting import WRITERS, export_games
from catalog.models import Game
from crosshoc_site.foundation.files.drafts import drafting


class Command(BaseCommand):
    help = "Writes every game to a file that import_games reads back unchanged."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--format", choices=WRITERS, help="the file's ending by default")

    def handle(self, *, file: Path, **flags: Any) -> None:
        kind = flags["format"] or file.suffix.lower().removeprefix(".")
        if kind not in WRITERS:
            raise CommandError(f"End the file's name in .{', .'.join(WRITERS)}, or add --format.")
        try:
            # A failure on the way leaves an earlier export whole. A pipe has nothing to lose.
            is_pipe = file.exists() and not file.is_file()
            with file.open("wb") if is_pipe else drafting(file.resolve(), 0o666) as target:
                count = export_games(Game.objects.all(), kind, target)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(f"{count:,} games written to {file}.")
