"""Every call to the bucket goes through `asking`, so that one which is down holds few threads."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import boto3
from botocore import UNSIGNED
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from urllib3.exceptions import HTTPError

from crosshoc_site.foundation.database.faults import BucketError, BucketRefusal

PATIENCE_SECONDS = 4
ATTEMPTS = 2
LEFT_ALONE_SECONDS = 3
CLIENT = Config(
    connect_timeout=PATIENCE_SECONDS,
    read_timeout=PATIENCE_SECONDS,
    retries={"mode": "standard", "total_max_attempts": ATTEMPTS},
    # Each running download holds one. More are opened if need be, and not kept.
    max_pool_connections=200,
    signature_version="s3v4",
    s3={"addressing_style": "path"},
    # Many stores other than Amazon's do not know its newer checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)
# For sending a part of many megabytes, or joining thousands. Only staff and commands do.
PATIENT_CLIENT = CLIENT.merge(Config(read_timeout=30))
SLOW_CALLS = ("upload_part", "complete_multipart_upload")
# A body that breaks off can raise urllib3's own errors.
NO_ANSWER = (BotoCoreError, HTTPError)
# The answer to a HEAD has no body, and so only a number.
NO_SUCH_FILE = ("NoSuchKey", "NoSuchUpload", "404")


class Breaker:
    """After a failure calls fail at once, but for one at a time that finds out if it is over."""

    def __init__(self) -> None:
        self._trying = threading.Lock()
        self._failure: tuple[float, str] | None = None

    @property
    def is_down(self) -> bool:
        return self._failure is not None

    @contextmanager
    def asking(self) -> Iterator[None]:
        with self._turn():
            try:
                yield
            except ClientError as error:
                raise self._judge(error) from error
            except NO_ANSWER as error:
                raise self._failed(str(error)) from error
            self._failure = None

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if not (failure := self._failure):
            yield
            return
        at, reason = failure
        if time.monotonic() - at < LEFT_ALONE_SECONDS or not self._trying.acquire(blocking=False):
            raise BucketError(reason)
        try:
            yield
        finally:
            self._trying.release()

    def _judge(self, error: ClientError) -> OSError:
        status = error.response["ResponseMetadata"].get("HTTPStatusCode", 500)
        if status >= 500 or status in (408, 429):
            return self._failed(str(error))
        self._failure = None
        is_missing = error.response.get("Error", {}).get("Code") in NO_SUCH_FILE
        return FileNotFoundError(str(error)) if is_missing else BucketRefusal(str(error))

    def _failed(self, reason: str) -> BucketError:
        self._failure = time.monotonic(), reason
        return BucketError(reason)


class Line:
    """A process's clients. django-storages would make one for each thread, of many megabytes."""

    def __init__(self, address: str, region: str, key: str, secret: str) -> None:
        session = boto3.Session(key, secret, region_name=region)
        self.resource = session.resource("s3", endpoint_url=address, config=CLIENT)
        self._client = self.resource.meta.client
        self._patient = session.client("s3", endpoint_url=address, config=PATIENT_CLIENT)
        unsigned = CLIENT.merge(Config(signature_version=UNSIGNED))
        self.stranger = session.client("s3", endpoint_url=address, config=unsigned)
        self.breaker = Breaker()

    def call(self, action: str, **arguments: Any) -> Any:
        client = self._patient if action in SLOW_CALLS else self._client
        with self.breaker.asking():
            return getattr(client, action)(**arguments)

    def listing(self, action: str, field: str, **arguments: Any) -> Iterator[dict[str, Any]]:
        pages = iter(self._client.get_paginator(action).paginate(**arguments))
        while True:
            with self.breaker.asking():
                page = next(pages, None)
            if page is None:
                return
            yield from page.get(field, [])
