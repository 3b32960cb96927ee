"""Passes on the bucket's files, on threads apart, so that a slow bucket holds up no page."""

import asyncio
import logging
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any, TypeVar

from django.core.files.storage import default_storage
from starlette.datastructures import Headers
from starlette.responses import Response

from crosshoc_site.foundation.database.faults import BucketError, refusal_for
from crosshoc_site.foundation.web.asgi import Receive, Scope, Send
from crosshoc_site.foundation.web.refusals import NotFound
from crosshoc_site.pages.shell import ONE_YEAR
from crosshoc_site.pages.uploads import PICTURE

T = TypeVar("T")

logger = logging.getLogger(__name__)

CHUNK_BYTES = 2**18
# For a thread to be free, and then for the bucket to answer.
PATIENCE_SECONDS = 20
PICTURE_HEADERS = {
    "Cache-Control": f"public, max-age={ONE_YEAR}, immutable",
    "Content-Type": "image/webp",
    "X-Content-Type-Options": "nosniff",
}
_ONE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")

# Apart, so that many downloads leave pages their pictures.
_picture_threads = ThreadPoolExecutor(8, "bucket-pictures")
_download_threads = ThreadPoolExecutor(8, "bucket-downloads")
_bucket: Any = default_storage


async def _on(threads: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    try:
        try:
            return await asyncio.wait_for(
                asyncio.wrap_future(threads.submit(work)), PATIENCE_SECONDS
            )
        except TimeoutError as error:
            raise BucketError(f"No answer in {PATIENCE_SECONDS} s") from error
    except FileNotFoundError as error:
        raise NotFound("There is no such file.") from error
    except BucketError as error:
        logger.exception("A file was not sent")
        raise (refusal_for(error) or error) from None


def picture_at(scope: Scope) -> str | None:
    found = scope["method"] in ("GET", "HEAD") and re.fullmatch(f"/{PICTURE}", scope["path"])
    return found["path"] if found else None


async def send_picture(name: str, scope: Scope, receive: Any, send: Send) -> None:
    picture = await _on(_picture_threads, lambda: _bucket.read(name))
    # A name is never used again.
    headers = PICTURE_HEADERS | {"ETag": '"1"'}
    is_known = Headers(scope=dict(scope)).get("If-None-Match") == headers["ETag"]
    response = Response(None, 304, headers) if is_known else Response(picture, 200, headers)
    await response(dict(scope), receive, send)


async def ask(work: Callable[[], T]) -> T:
    return await _on(_download_threads, work)


async def send_file(
    name: str, size: int, headers: dict[str, str], scope: Scope, receive: Receive, send: Send
) -> None:
    part = _part_asked_for(Headers(scope=dict(scope)), size, headers["ETag"])
    status, wanted = (200, range(size)) if part is None else (206, part)
    headers = headers | {"Accept-Ranges": "bytes", "Content-Length": str(len(wanted))}
    if part:
        headers["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{size}"
    elif part is not None:
        status, headers["Content-Range"] = 416, f"bytes */{size}"
    start = {"type": "http.response.start", "status": status, "headers": Headers(headers).raw}
    if scope["method"] == "HEAD" or not wanted:
        await send(start)
        await send({"type": "http.response.body"})
        return
    file = await ask(lambda: _bucket.stream(name, wanted.start))
    try:
        await send(start)
        await _pass_on(file, len(wanted), receive, send)
    finally:
        # Closing waits for a read that is under way.
        _download_threads.submit(file.close)


def _part_asked_for(asked: Headers, size: int, etag: str) -> range | None:
    """None for the whole file, which is also a right answer to a request for several parts."""
    found = _ONE_RANGE.fullmatch(asked.get("Range", ""))
    if not (found and any(found.groups())) or asked.get("If-Range", etag) != etag:
        return None
    first, last = found.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    return range(int(first), min(int(last) + 1, size) if last else size)


async def _pass_on(file: IO[bytes], length: int, receive: Receive, send: Send) -> None:
    """If the bucket fails now, the answer ends short of its length, and the client can resume."""
    leaving = asyncio.create_task(_until_gone(receive))
    try:
        while length and not leaving.done():
            reading = _download_threads.submit(file.read, min(length, CHUNK_BYTES))
            if not (chunk := await asyncio.wrap_future(reading)):
                raise BucketError("The file is shorter than it was")
            length -= len(chunk)
            await send({"type": "http.response.body", "body": chunk, "more_body": length > 0})
    except (BucketError, FileNotFoundError) as error:
        logger.error("A download broke off: %s", error)
    finally:
        leaving.cancel()


async def _until_gone(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
