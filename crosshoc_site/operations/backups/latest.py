"""A note of the last backup. It is a file, since a backup writes nothing to the database."""

import json
import logging
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.conf import settings

from crosshoc_site.foundation.files.drafts import drafting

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
        # The server may run as another user than the backup.
        with drafting(marker(), 0o644) as draft:
            draft.write(json.dumps(facts).encode())
    except OSError as error:
        logger.warning("The launch checklist will not know of this backup: %s", error)


def read() -> Backup | None:
    """Raises ValueError if the note is damaged."""
    if not marker().exists():
        return None
    match json.loads(marker().read_bytes()):
        case {"at": str(at), "file": str(file), "was_restored": bool(was_restored)}:
            return Backup(datetime.fromisoformat(at).astimezone(), file, was_restored)
    raise ValueError("Not a note of a backup.")
