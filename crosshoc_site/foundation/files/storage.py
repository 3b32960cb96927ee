"""Where uploads are kept: the data folder, or else a bucket. Both have the methods of `Files`."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from shutil import copyfileobj, disk_usage
from typing import IO, TYPE_CHECKING, Any, Protocol, cast

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage, storages
from django.template.defaultfilters import filesizeformat

from crosshoc_site.foundation.files.drafts import drafting
from crosshoc_site.foundation.web.refusals import BadInput

if TYPE_CHECKING:
    # boto3 is slow to import, and most sites have no bucket.
    from crosshoc_site.foundation.files.bucket import Bucket

PART_BYTES = 8 * 2**20
# S3 joins no more than this into one object.
MAX_PARTS = 10_000
# The database is on the same disk, unless it is PostgreSQL's.
SPARE_BYTES = 2**28


class Files(Protocol):
    def exists(self, name: str) -> bool: ...

    def delete(self, name: str) -> None: ...

    def sizes(self) -> Iterator[tuple[str, int]]:
        """Every file's name and size."""

    def stream(self, name: str) -> IO[bytes]:
        """For reading once through, in little memory."""

    def put(self, name: str, content: IO[bytes], size: int) -> None:
        """The file appears, or is replaced, only once it is whole."""

    def check_room(self, name: str, size: int) -> None:
        """Refuse a file that is to come in parts, if it cannot fit."""

    def received(self, name: str, size: int) -> int:
        """How much has come of a file that comes in parts."""

    def add_part(self, name: str, size: int, offset: int, part: IO[bytes]) -> None:
        """A part has its place in the file, so one that is sent twice does no harm."""


def uploads() -> Files:
    return cast(Files, default_storage)


def site_bucket() -> "Bucket | None":
    """What all machines share of the data folder, under the same names."""
    return cast("Bucket", storages["bucket"]) if settings.BUCKET else None


def part_bytes(size: int) -> int:
    return max(PART_BYTES, -(-size // MAX_PARTS))


class Folder(FileSystemStorage):
    def _save(self, name: str, content: Any) -> str:
        """Django's own leaves the start of a file behind when the disk fills."""
        try:
            return super()._save(name, content)  # type: ignore[misc,no-any-return]
        except OSError:
            self.delete(name)
            raise

    def sizes(self) -> Iterator[tuple[str, int]]:
        for path in filter(Path.is_file, Path(self.location).rglob("*")):
            # Its owner may have replaced it just now.
            with suppress(FileNotFoundError):
                yield path.relative_to(self.location).as_posix(), path.stat().st_size

    def stream(self, name: str) -> IO[bytes]:
        return Path(self.path(name)).open("rb")

    def put(self, name: str, content: IO[bytes], size: int) -> None:
        with drafting(self._place_for(name), 0o644) as draft:
            copyfileobj(content, draft)

    def check_room(self, name: str, size: int) -> None:
        free = disk_usage(settings.DATA_DIR).free
        if size - self.received(name, size) > free - SPARE_BYTES:
            raise BadInput(f"The server's disk has only {filesizeformat(free)} free.")

    def received(self, name: str, size: int) -> int:
        return self.size(name) if self.exists(name) else 0

    def add_part(self, name: str, size: int, offset: int, part: IO[bytes]) -> None:
        (path := self._place_for(name)).touch()
        with path.open("r+b") as file:
            file.seek(offset)
            copyfileobj(part, file)
            file.flush()
            os.fsync(file)

    def _place_for(self, name: str) -> Path:
        (path := Path(self.path(name))).parent.mkdir(parents=True, exist_ok=True)
        return path
