from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from catalog.meaning import model_files
from catalog.models import CatalogState
from crosshoc_site.foundation.database.faults import diagnose
from crosshoc_site.foundation.files.storage import Files, Folder, uploads
from crosshoc_site.operations.storage.moving import Outcome, move
from crosshoc_site.server.processes import tidy_up_on_sigterm

NAMED = 10
NEXT = {
    "bucket": "Start the site with CROSSHOC_STORAGE_URL set.",
    "folder": "Start the site without CROSSHOC_STORAGE_URL.",
}


class Command(BaseCommand):
    help = "Copies the uploads between the data folder and the bucket, and verifies each copy."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--to", required=True, choices=list(NEXT))
        parser.add_argument(
            "--delete", action="store_true", help="then delete the originals of verified copies"
        )

    def handle(self, *, to: str, delete: bool, **options: Any) -> None:
        if not settings.BUCKET:
            raise CommandError("Name the bucket in CROSSHOC_STORAGE_URL, whichever way files go.")
        tidy_up_on_sigterm()
        places: list[Files] = [Folder(), uploads()]
        try:
            outcomes = move(*places if to == "bucket" else reversed(places), delete=delete)
            model_files.share(CatalogState.current().sentence_model)
        except OSError as error:
            if diagnose(error):
                raise
            raise CommandError(f"{error}. Run this again, and it goes on from there.") from error
        for outcome in Outcome:
            if names := outcomes[outcome]:
                self.stdout.write(f"{outcome}: {len(names):,}")
        if wrong := outcomes[Outcome.SPOILT] + outcomes[Outcome.MISSING]:
            raise CommandError(f"Not every file is in the {to}: {', '.join(wrong[:NAMED])}")
        self.stdout.write(f"Every file is in the {to}. {NEXT[to]}")
