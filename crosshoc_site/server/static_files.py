import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.files import locks
from django.utils.functional import cached_property
from whitenoise.storage import CompressedManifestStaticFilesStorage


class HashedFiles(CompressedManifestStaticFilesStorage):
    """Remembers each address, since a page asks for dozens and working one out is slow."""

    @cached_property
    def _addresses(self) -> dict[str, str]:
        return {}

    def url(self, name: Any, force: bool = False) -> str:
        if name not in self._addresses:
            self._addresses[name] = super().url(name, force)
        return self._addresses[name]


def collect_if_changed() -> None:
    """Hash and compress the static files, unless that has been done for these very files."""
    stamp = settings.STATIC_ROOT / ".fingerprint"
    fingerprint = _fingerprint()
    with (settings.DATA_DIR / "static.lock").open("w") as turn:
        # Servers that share a data folder may start together.
        locks.lock(turn, locks.LOCK_EX)
        if stamp.exists() and stamp.read_text() == fingerprint:
            return
        # In a process of its own, which can use another core while this one makes the tables.
        command = [sys.executable, "-m", "crosshoc_site", "collectstatic", "--noinput", "-v0"]
        subprocess.run(command, check=True)
        stamp.write_text(fingerprint)


def _fingerprint() -> str:
    digest = sha256()
    for finder in get_finders():
        for name, storage in finder.list([]):
            details = Path(storage.path(name)).stat()
            digest.update(f"{name}:{details.st_size}:{details.st_mtime_ns}".encode())
    return digest.hexdigest()
