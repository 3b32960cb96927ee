from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import NotSupportedError, ProgrammingError
from rich.console import Console
from rich.progress import track

from catalog import services
from catalog.meaning import indexing, model_files, pgvector
from catalog.models import CatalogState, Meaning
from crosshoc_site.foundation.database.batches import batches
from crosshoc_site.foundation.web.refusals import Refusal

SCANNING = "Each server process holds the vectors and scans them, which suits a small catalog."


class Command(BaseCommand):
    help = "Lets search find games by meaning: fetches the model, and embeds what has changed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--model", type=Path, metavar="FOLDER", help="take the model from here, not its hub"
        )

    def handle(self, *, model: Path | None, **flags: Any) -> None:
        if not model_files.has_runtime():
            raise CommandError(f"{model_files.NO_RUNTIME} Nothing was changed.")
        try:
            model_files.share(name := self._model(model))
            indexing.use_model(name)
        except Refusal as refusal:
            raise CommandError(f"{refusal} Nothing was changed.") from refusal
        except OSError as error:
            raise CommandError(f"Cannot copy the model: {error}.") from error
        parts = list(batches(indexing.every_id(), indexing.GAMES_AT_ONCE))
        shown = track(parts, "Embedding", console=Console(stderr=True), transient=True)
        embedded = sum(indexing.index(some, name) for some in shown)
        unchanged = Meaning.objects.count() - embedded
        self.stdout.write(f"Games embedded: {embedded:,}. Unchanged: {unchanged:,}.")
        self.stdout.write(self._make_index())

    def _model(self, folder: Path | None) -> str:
        if folder:
            return model_files.from_folder(folder)
        present = CatalogState.current().sentence_model
        # If the bucket's copy cannot be had, the hub's replaces it.
        with suppress(OSError):
            model_files.fetch(present)
        if model_files.is_here(present):
            return present
        self.stdout.write(f"Fetching {model_files.REPOSITORY} (24 MB) from Hugging Face.")
        return model_files.from_hub()

    def _make_index(self) -> str:
        if not pgvector.is_on_the_server():
            return f"This database has no pgvector. {SCANNING}"
        try:
            pgvector.make_index()
        except (ProgrammingError, NotSupportedError) as error:
            reason = str(error).partition("\n")[0]
            return (
                f"pgvector cannot be used: {reason}. It has to be 0.7 or later, and a superuser "
                f"may have to run CREATE EXTENSION vector. Then run this again. {SCANNING}"
            )
        services.catalog_changed()
        return "pgvector has an index of the vectors."
