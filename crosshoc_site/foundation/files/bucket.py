"""Files in a private S3 bucket. Browsers never reach it: the site passes on what they may have."""

import io
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from boto3.s3.transfer import TransferConfig
from botocore.exceptions import ClientError
from django.conf import settings
from django.core.files.base import ContentFile, File
from django.template.defaultfilters import filesizeformat
from django.utils.encoding import filepath_to_uri
from storages.backends.s3 import S3Storage
from storages.utils import safe_join

from crosshoc_site.foundation.files.bucket_calls import NO_ANSWER, Breaker, Line
from crosshoc_site.foundation.files.bucket_parts import Multipart
from crosshoc_site.foundation.files.storage import MAX_PARTS, PART_BYTES, part_bytes
from crosshoc_site.foundation.web.refusals import BadInput, WrongState

_connecting = threading.Lock()
_lines: dict[tuple[str, ...], Line] = {}


class Bucket(S3Storage):  # type: ignore[misc]
    def __init__(self, folder: str = "") -> None:
        location = f"{settings.BUCKET['location']}/{folder}".strip("/")
        super().__init__(
            **settings.BUCKET | {"location": location},
            transfer_config=TransferConfig(use_threads=False),
            file_overwrite=False,
            # AWS_S3_SESSION_PROFILE may be set for another program.
            session_profile=None,
        )

    @property
    def _line(self) -> Line:
        key = self.endpoint_url, self.region_name, self.access_key, self.secret_key
        with _connecting:
            if key not in _lines:
                _lines[key] = Line(*key)
        return _lines[key]

    @property
    def connection(self) -> Any:
        return self._line.resource

    @property
    def breaker(self) -> Breaker:
        return self._line.breaker

    def _at(self, name: str) -> dict[str, str]:
        return {"Bucket": self.bucket_name, "Key": safe_join(self.location, name)}

    def _call(self, action: str, name: str, **arguments: Any) -> Any:
        return self._line.call(action, **self._at(name), **arguments)

    def _multipart(self, name: str) -> Multipart:
        return Multipart(self._line, self._at(name))

    # What Django asks of a storage

    def url(self, name: str, *arguments: Any, **options: Any) -> str:
        return f"{settings.MEDIA_URL}{filepath_to_uri(name)}"

    def _open(self, name: str, mode: str = "rb") -> File[bytes]:
        return ContentFile(self.read(name), name)

    def _save(self, name: str, content: Any) -> str:
        with self.breaker.asking():
            return str(super()._save(name, content))

    def exists(self, name: str) -> bool:
        with self.breaker.asking():
            return bool(super().exists(name))

    def size(self, name: str) -> int:
        return int(self._call("head_object", name)["ContentLength"])

    def delete(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self._call("delete_object", name)
        self._multipart(name).drop()

    # Whole files

    def sizes(self) -> Iterator[tuple[str, int]]:
        prefix = f"{self.location}/".lstrip("/")
        where = {"Bucket": self.bucket_name, "Prefix": prefix}
        for each in self._line.listing("list_objects_v2", "Contents", **where):
            # Some tools make an empty object for each folder.
            if not each["Key"].endswith("/"):
                yield each["Key"].removeprefix(prefix), each["Size"]

    def stream(self, name: str, start: int = 0) -> IO[bytes]:
        return io.BufferedReader(_Reader(self, name, start))

    def body(self, name: str, start: int) -> Any:
        part = {"Range": f"bytes={start}-"} if start else {}
        return self._call("get_object", name, **part)["Body"]

    def read(self, name: str) -> bytes:
        with self.stream(name) as file:
            return file.read()

    def write(self, name: str, data: bytes) -> None:
        self._call("put_object", name, Body=data)

    def put(self, name: str, content: IO[bytes], size: int) -> None:
        if size < PART_BYTES:
            self.write(name, content.read())
            return
        (upload := self._multipart(name)).drop()
        upload_id = upload.begin()
        for number, part in enumerate(iter(lambda: content.read(part_bytes(size)), b""), 1):
            upload.send(upload_id, number, part)
        upload.join(upload_id, upload.parts(upload_id))

    def is_public(self, name: str) -> bool:
        with self.breaker.asking():
            try:
                self._line.stranger.head_object(**self._at(name))
            except ClientError as error:
                if error.response["ResponseMetadata"]["HTTPStatusCode"] >= 500:
                    raise
                return False
        return True

    # Files that come in parts

    def check_room(self, name: str, size: int) -> None:
        if size > (largest := MAX_PARTS * settings.MAX_BODY_BYTES):
            raise BadInput(f"A file may be {filesizeformat(largest)} at most.")

    def received(self, name: str, size: int) -> int:
        if self._is_whole(name, size):
            return size
        upload = self._multipart(name)
        parts = next((upload.parts(each) for each in upload.begun()), [])
        # The last part counts only once all are joined, so that a failure there is tried again.
        return min(len(parts), (size - 1) // part_bytes(size)) * part_bytes(size)

    def add_part(self, name: str, size: int, offset: int, part: IO[bytes]) -> None:
        if self._is_whole(name, size):
            return
        data, (before, astray) = part.read(), divmod(offset, part_bytes(size))
        if astray or len(data) != min(part_bytes(size), size - offset):
            raise WrongState("That part does not fit. Choose the file again to go on.")
        upload = self._multipart(name)
        upload_id = next(iter(upload.begun()), None) or upload.begin()
        # Another tab may have finished it just now. `received` tells the sender.
        with suppress(FileNotFoundError):
            upload.send(upload_id, before + 1, data)
            parts = upload.parts(upload_id) if offset + len(data) == size else []
            if sum(each["Size"] for each in parts) == size:
                upload.join(upload_id, parts)

    def _is_whole(self, name: str, size: int) -> bool:
        with suppress(FileNotFoundError):
            return self.size(name) == size
        return False


class _Reader(io.RawIOBase):
    """Asks again from where it was, since a store hangs up on a reader who pauses."""

    _body: Any = None

    def __init__(self, bucket: Bucket, name: str, start: int) -> None:
        self._bucket, self._name, self._place = bucket, name, start
        self._body = bucket.body(name, start)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._body.read(len(buffer))
        except NO_ANSWER:
            self._body.close()
            self._body = self._bucket.body(self._name, self._place)
            with self._bucket.breaker.asking():
                data = self._body.read(len(buffer))
        buffer[: len(data)] = data
        self._place += len(data)
        return len(data)

    def close(self) -> None:
        if self._body:
            self._body.close()
        super().close()
