from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from crosshoc_site.backups import summary
from crosshoc_site.backups.saving import save


class Command(BaseCommand):
    help = "Writes the database, the uploads and the secret key to a zip. The site can stay up."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            manifest = save(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(f"Saved {summary(manifest)} to {file}.")
