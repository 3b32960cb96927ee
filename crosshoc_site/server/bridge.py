"""Serves HTTP through Django's WSGI handler, which costs far less a request than its ASGI one."""

import logging
from contextlib import nullcontext, suppress
from functools import lru_cache
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from a2wsgi import WSGIMiddleware
from django.conf import settings

from crosshoc_site.foundation.background.call_stack import on_a_large_stack
from crosshoc_site.foundation.background.right_of_way import RightOfWay, moves
from crosshoc_site.foundation.database.faults import refusal_for
from crosshoc_site.foundation.realtime import backlog
from crosshoc_site.foundation.web.asgi import Message, Receive, Scope, Send
from crosshoc_site.foundation.web.refusals import AddressTooLong, Refusal, TooLarge
from crosshoc_site.pages import errors
from crosshoc_site.server import readiness
from crosshoc_site.server.downloads import is_download, send_download
from crosshoc_site.server.from_bucket import picture_at, send_picture
from crosshoc_site.server.lanes import Lane

logger = logging.getLogger(__name__)

PAGE_THREADS = 10
# Each round of a tournament sends all its players to these pages in the same second.
CROWDED_PAGES = "/neo-crush/"
PLACE_IN_LINE = "crosshoc.place_in_line"
CHUNK_BYTES = 2**16
IN_MEMORY_BYTES = 2**20
MAX_ADDRESS_BYTES = 2**13
# Responses are buffered this far, so that a stalled download does not hold a page thread.
RESPONSE_CHUNKS = 512


class ClientLeft(Exception):
    pass


class PageBridge:
    """Takes in each body whole before a page thread is given to it.

    A slow upload then holds no thread, and a chunked one gets the Content-Length that Django needs.
    """

    def __init__(self, wsgi_application: Any) -> None:
        shop = RightOfWay()

        @on_a_large_stack
        def in_its_turn(environ: Any, start_response: Any) -> Any:
            backlog.leave((scope := environ["asgi.scope"])[PLACE_IN_LINE])
            with moves.giving(), shop.giving() if _is_crowded(scope) else shop.taking():
                return wsgi_application(environ, start_response)

        self._pages: Any = WSGIMiddleware(
            in_its_turn, workers=PAGE_THREADS, send_queue_size=RESPONSE_CHUNKS
        )
        self._crowd = Lane()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] == readiness.PATH:
            await readiness.answer(send)
            return
        with SpooledTemporaryFile(IN_MEMORY_BYTES) as body:
            try:
                _check_head(scope)
                _check_proxy(scope)
                if is_download(scope):
                    await send_download(scope, receive, send)
                    return
                if settings.BUCKET and (picture := picture_at(scope)):
                    await send_picture(picture, scope, receive, send)
                    return
                size = await _spool(receive, body)
            except ClientLeft:
                return
            except Refusal as refusal:
                await _refuse(scope, send, refusal)
                return

            async def replay() -> Message:
                chunk = body.read(CHUNK_BYTES)
                return {"type": "http.request", "body": chunk, "more_body": body.tell() < size}

            await self._answer(_for_django(scope, size), replay, send)

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        with backlog.waiting() as place:
            async with self._crowd.turn() if _is_crowded(scope) else nullcontext():
                await self._pages({**scope, PLACE_IN_LINE: place}, receive, send)


def _is_crowded(scope: Scope) -> bool:
    return bool(scope["method"] == "GET" and scope["path"].startswith(CROWDED_PAGES))


def _check_head(scope: Scope) -> None:
    if len(scope["raw_path"]) + len(scope["query_string"]) > MAX_ADDRESS_BYTES:
        raise AddressTooLong(f"An address may hold {MAX_ADDRESS_BYTES // 2**10} KB at most.")
    _check_size(int(dict(scope["headers"]).get(b"content-length", 0)))


def _check_proxy(scope: Scope) -> None:
    """It is not believed, since anybody can claim to be one, and the site stays up."""
    if not (settings.SECURE_SSL_REDIRECT and scope["client"]):
        return
    # If uvicorn believed the proxy, it has taken the client's address from among these.
    visitors = b",".join(value for name, value in scope["headers"] if name == b"x-forwarded-for")
    if visitors and (peer := scope["client"][0]).encode("latin-1") not in visitors:
        _complain_of(peer)


@lru_cache(100)
def _complain_of(proxy: str) -> None:
    """Once, and not at every request."""
    logger.error("Put the proxy at %s in FORWARDED_ALLOW_IPS. Its visitors count as one.", proxy)


def _check_size(size: int) -> None:
    if size > settings.MAX_BODY_BYTES:
        raise TooLarge(f"A request may hold {settings.MAX_BODY_BYTES // 2**20} MB at most.")


async def _spool(receive: Receive, body: IO[bytes]) -> int:
    size, more = 0, True
    while more:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientLeft
        size += _write(body, message.get("body", b""))
        _check_size(size)
        more = message.get("more_body", False)
    body.seek(0)
    return size


def _write(body: IO[bytes], chunk: bytes) -> int:
    try:
        body.write(chunk)
        body.flush()
    except OSError as error:
        logger.exception("A request's body was not stored")
        # Closing tries once more to write what is left.
        with suppress(OSError):
            body.close()
        raise (refusal_for(error) or error) from None
    return len(chunk)


def _for_django(scope: Scope, size: int) -> Scope:
    framing = {b"content-length", b"transfer-encoding"}
    headers = [(name, value) for name, value in scope["headers"] if name not in framing]
    scope = {**scope, "headers": [*headers, (b"content-length", str(size).encode())]}
    # TLS always ends at a proxy. One that says nothing of it must not cause a loop of redirects.
    if settings.SECURE_SSL_REDIRECT and (b"x-forwarded-proto", b"http") not in headers:
        scope["scheme"] = "https"
    return scope


async def _refuse(scope: Scope, send: Send, refusal: Refusal) -> None:
    answer = errors.answer(scope["path"], refusal)
    headers = [(b"content-type", answer["Content-Type"].encode()), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": refusal.status, "headers": headers})
    await send({"type": "http.response.body", "body": answer.content})
