"""Sends a game's files from the event loop, so that a download of hours holds no page thread."""

from typing import Any

from channels.db import database_sync_to_async
from starlette.responses import FileResponse

from crosshoc_site.foundation.web.asgi import Scope, Send
from deck.stock import downloads

HEADERS = {"Cache-Control": "private, no-transform", "X-Content-Type-Options": "nosniff"}


def is_download(scope: Scope) -> bool:
    return bool(scope["method"] in ("GET", "HEAD") and scope["path"].startswith(downloads.ADDRESS))


async def send_download(scope: Scope, receive: Any, send: Send) -> None:
    download = await database_sync_to_async(downloads.at)(scope["path"])
    response = FileResponse(
        download.path,
        # A file never changes, so a client may resume it whatever a restore did to its date.
        headers=HEADERS | {"ETag": f'"{download.pk.hex}"'},
        media_type="application/octet-stream",
        filename=download.name,
    )
    await response(dict(scope), receive, send)
