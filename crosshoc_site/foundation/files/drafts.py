"""Writes a backup or export under another name, and renames it once it is whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO
from uuid import uuid4


@contextmanager
def drafting(target: Path, mode: int = 0o600) -> Iterator[IO[bytes]]:
    """The draft has no name while it is written, so it goes with its process however that ends."""
    named = target.with_name(f"{target.name}.{uuid4().hex[:8]}.part")
    try:
        with _nameless_file(target.parent, mode) as draft:
            yield draft
            _put_at(named, draft, mode)
        named.replace(target)
    finally:
        named.unlink(missing_ok=True)


def _nameless_file(folder: Path, mode: int) -> IO[bytes]:
    try:
        # Unlike a `TemporaryFile`, this can be given a name. Linux has them, on most file systems.
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, mode), "w+b")
    except (AttributeError, OSError):
        return TemporaryFile(dir=folder)


def _put_at(path: Path, draft: IO[bytes], mode: int) -> None:
    draft.flush()
    try:
        # Given a folder, which an absolute path ignores, Python follows the link.
        os.link(f"/proc/self/fd/{draft.fileno()}", path, src_dir_fd=draft.fileno())
    except (NotImplementedError, OSError):
        path.touch(mode)
        draft.seek(0)
        with path.open("wb") as copy:
            copyfileobj(draft, copy)
    with path.open("r+b") as whole:
        os.fsync(whole)
