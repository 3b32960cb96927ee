"""A note of the last backup. It is a file, since a backup writes nothing to the database."""

import json
import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.conf import settings

from crosshoc_site.foundation.files.drafts import drafting
from crosshoc_site.foundation.files.storage import site_bucket

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Backup:
    at: datetime
    file: str
    was_restored: bool


def marker() -> Path:
    return Path(settings.DATA_DIR, "last-backup.json")


def note(file: Path, at: str, *, was_restored: bool = False) -> None:
    """A full or read-only data folder is just when a backup must still succeed."""
    facts = {"at": at, "file": str(file.resolve()), "was_restored": was_restored}
    try:
        if bucket := site_bucket():
            bucket.write(marker().name, json.dumps(facts).encode())
        # The server may run as another user than the backup.
        with drafting(marker(), 0o644) as draft:
            draft.write(json.dumps(facts).encode())
    except OSError as error:
        logger.warning("The launch checklist will not know of this backup: %s", error)


def read() -> Backup | None:
    """Raises ValueError if the note is damaged."""
    if (text := _text()) is None:
        return None
    match json.loads(text):
        case {"at": str(at), "file": str(file), "was_restored": bool(was_restored)}:
            return Backup(datetime.fromisoformat(at).astimezone(), file, was_restored)
    raise ValueError("Not a note of a backup.")


def _text() -> bytes | None:
    """The bucket's note is of a backup on any machine."""
    if bucket := site_bucket():
        with suppress(FileNotFoundError):
            return bucket.read(marker().name)
    return marker().read_bytes() if marker().exists() else None
