from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from catalog.meaning import model_files
from catalog.models import CatalogState
from crosshoc_site.foundation.database.faults import BucketError
from crosshoc_site.foundation.web.refusals import Refusal
from crosshoc_site.operations.backups import latest, summary
from crosshoc_site.operations.backups.restoring import restore
from crosshoc_site.server.processes import tidy_up_on_sigterm


class Command(BaseCommand):
    help = "Loads a backup into an empty database, which need not be of the same kind."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace-site",
            action="store_true",
            help="take over the bucket of the site that was backed up",
        )

    def handle(self, *, file: Path, replace_site: bool, **options: Any) -> None:
        tidy_up_on_sigterm()
        try:
            manifest = restore(file, replace_site=replace_site)
        except BucketError:
            raise
        except OSError as error:
            raise CommandError(
                f"Cannot use {error.filename or settings.DATA_DIR}: {error.strerror}."
            ) from error
        except Refusal as refusal:
            raise CommandError(refusal.message) from refusal
        latest.note(file, manifest["made_at"], was_restored=True)
        self.stdout.write(f"Restored {summary(manifest)}, as they were at {manifest['made_at']}.")
        model = CatalogState.current().sentence_model
        if model and not model_files.is_here(model):
            self.stdout.write("Run `crosshoc index_games`, since a backup has no search model.")
