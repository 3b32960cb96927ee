from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from crosshoc_site.foundation.database.faults import BucketError
from crosshoc_site.foundation.files import joining
from crosshoc_site.foundation.web.refusals import Refusal
from crosshoc_site.operations.backups import latest, summary
from crosshoc_site.operations.backups.saving import save
from crosshoc_site.server.processes import tidy_up_on_sigterm


class Command(BaseCommand):
    help = "Writes the database, the uploads and the secret key to a zip. The site can stay up."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        tidy_up_on_sigterm()
        # With the wrong key in it, the backup could not open its own stock.
        joining.check_key()
        try:
            manifest = save(file)
        except BucketError:
            raise
        except OSError as error:
            is_upload = Path(error.filename or file).is_relative_to(settings.MEDIA_ROOT)
            step = f"read {error.filename}" if is_upload else f"write {file}"
            raise CommandError(f"Cannot {step}: {error.strerror}.") from error
        except Refusal as refusal:
            raise CommandError(refusal.message) from refusal
        latest.note(file, timezone.now().isoformat())
        self.stdout.write(f"Saved {summary(manifest)} to {file}.")
