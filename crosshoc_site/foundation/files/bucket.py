"""Files in a private S3 bucket. Browsers never reach it: the site passes on what they may have."""

import io
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import boto3
from boto3.s3.transfer import TransferConfig
from botocore import UNSIGNED
from botocore.config import Config
from botocore.exceptions import ClientError
from django.conf import settings
from django.core.files.base import ContentFile, File
from django.template.defaultfilters import filesizeformat
from django.utils.encoding import filepath_to_uri
from storages.backends.s3 import S3Storage
from storages.utils import safe_join

from crosshoc_site.foundation.files.bucket_calls import CLIENT, NO_ANSWER, PATIENT_CLIENT, Breaker
from crosshoc_site.foundation.files.storage import MAX_PARTS, PART_BYTES, part_bytes
from crosshoc_site.foundation.web.refusals import BadInput, WrongState

SLOW_CALLS = ("upload_part", "complete_multipart_upload")


class _Line:
    """A process's clients. django-storages would make one for each thread, of many megabytes."""

    def __init__(self, address: str, region: str, key: str, secret: str) -> None:
        session = boto3.Session(key, secret, region_name=region)
        self.resource = session.resource("s3", endpoint_url=address, config=CLIENT)
        self.client = self.resource.meta.client
        self.patient = session.client("s3", endpoint_url=address, config=PATIENT_CLIENT)
        unsigned = CLIENT.merge(Config(signature_version=UNSIGNED))
        self.stranger = session.client("s3", endpoint_url=address, config=unsigned)
        self.breaker = Breaker()


_connecting = threading.Lock()
_lines: dict[tuple[str, ...], _Line] = {}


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
    def _line(self) -> _Line:
        key = self.endpoint_url, self.region_name, self.access_key, self.secret_key
        with _connecting:
            if key not in _lines:
                _lines[key] = _Line(*key)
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
        client = self._line.patient if action in SLOW_CALLS else self._line.client
        with self.breaker.asking():
            return getattr(client, action)(**self._at(name), **arguments)

    def _list(self, action: str, field: str, **arguments: Any) -> Iterator[dict[str, Any]]:
        pager = self._line.client.get_paginator(action)
        pages = iter(pager.paginate(**{"Bucket": self.bucket_name} | arguments))
        while True:
            with self.breaker.asking():
                page = next(pages, None)
            if page is None:
                return
            yield from page.get(field, [])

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
        self._drop_parts(name)

    # Whole files

    def sizes(self) -> Iterator[tuple[str, int]]:
        prefix = f"{self.location}/".lstrip("/")
        for each in self._list("list_objects_v2", "Contents", Prefix=prefix):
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
        self._drop_parts(name)
        upload_id = self._begin(name)
        for number, part in enumerate(iter(lambda: content.read(part_bytes(size)), b""), 1):
            self._send_part(name, upload_id, number, part)
        self._join(name, upload_id, self._parts(name, upload_id))

    def is_public(self, name: str) -> bool:
        with self.breaker.asking():
            try:
                self._line.stranger.head_object(**self._at(name))
            except ClientError as error:
                if error.response["ResponseMetadata"]["HTTPStatusCode"] >= 500:
                    raise
                return False
        return True

    # Files that come in parts. Only the bucket keeps track, so any machine can take the next.

    def check_room(self, name: str, size: int) -> None:
        if size > (largest := MAX_PARTS * settings.MAX_BODY_BYTES):
            raise BadInput(f"A file may be {filesizeformat(largest)} at most.")

    def received(self, name: str, size: int) -> int:
        if self._is_whole(name, size):
            return size
        parts = next((self._parts(name, each) for each in self._begun(name)), [])
        # The last part counts only once all are joined, so that a failure there is tried again.
        return min(len(parts), (size - 1) // part_bytes(size)) * part_bytes(size)

    def add_part(self, name: str, size: int, offset: int, part: IO[bytes]) -> None:
        if self._is_whole(name, size):
            return
        data, (before, astray) = part.read(), divmod(offset, part_bytes(size))
        if astray or len(data) != min(part_bytes(size), size - offset):
            raise WrongState("That part does not fit. Choose the file again to go on.")
        upload_id = next(iter(self._begun(name)), None) or self._begin(name)
        # Another tab may have finished it just now. `received` tells the sender.
        with suppress(FileNotFoundError):
            self._send_part(name, upload_id, before + 1, data)
            parts = self._parts(name, upload_id) if offset + len(data) == size else []
            if sum(each["Size"] for each in parts) == size:
                self._join(name, upload_id, parts)

    def _is_whole(self, name: str, size: int) -> bool:
        with suppress(FileNotFoundError):
            return self.size(name) == size
        return False

    def _begin(self, name: str) -> str:
        return str(self._call("create_multipart_upload", name)["UploadId"])

    def _begun(self, name: str) -> list[str]:
        """Two tabs may each begin one. Sorted, so that both then go on with the same."""
        key = self._at(name)["Key"]
        found = self._list("list_multipart_uploads", "Uploads", Prefix=key)
        return sorted(each["UploadId"] for each in found if each["Key"] == key)

    def _send_part(self, name: str, upload_id: str, number: int, data: bytes) -> None:
        self._call(
            "upload_part", name, UploadId=upload_id, PartNumber=number, Body=io.BytesIO(data)
        )

    def _parts(self, name: str, upload_id: str) -> list[dict[str, Any]]:
        """Those up to the first gap."""
        found = self._list("list_parts", "Parts", UploadId=upload_id, **self._at(name))
        parts = sorted({each["PartNumber"]: each for each in found}.items())
        return [each for place, (number, each) in enumerate(parts, 1) if number == place]

    def _join(self, name: str, upload_id: str, parts: list[dict[str, Any]]) -> None:
        named = {"Parts": [{key: each[key] for key in ("PartNumber", "ETag")} for each in parts]}
        self._call("complete_multipart_upload", name, UploadId=upload_id, MultipartUpload=named)
        self._drop_parts(name)

    def _drop_parts(self, name: str) -> None:
        """A store charges for them, though it lists them as no file."""
        for upload_id in self._begun(name):
            with suppress(FileNotFoundError):
                self._call("abort_multipart_upload", name, UploadId=upload_id)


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
