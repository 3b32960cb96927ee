"""A file that appears only once it is whole and on the disk, and that only its owner reads."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from uuid import uuid4


@contextmanager
def drafting(target: Path) -> Iterator[IO[bytes]]:
    draft = target.with_name(f"{target.name}.{uuid4().hex[:8]}.part")
    nameless = _nameless_file(target.parent)
    descriptor = nameless or os.open(draft, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        with os.fdopen(descriptor, "w+b") as file:
            yield file
            file.flush()
            os.fsync(file)
            if nameless:
                # Given a folder, which an absolute path ignores, Python follows the link.
                os.link(f"/proc/self/fd/{nameless}", draft, src_dir_fd=nameless)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _nameless_file(folder: Path) -> int | None:
    """It goes with its process, however that ends. Linux has them, on local file systems."""
    with suppress(AttributeError, OSError):
        return os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o600)
    return None
