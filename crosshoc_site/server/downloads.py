"""Sends a game's files from the event loop, so that a download of hours holds no page thread."""

from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.core.files.storage import default_storage
from django.utils.http import content_disposition_header
from starlette.responses import FileResponse

from crosshoc_site.foundation.web.asgi import Scope, Send
from crosshoc_site.server import from_bucket
from deck.stock import downloads

HEADERS = {
    "Cache-Control": "private, no-transform",
    "Content-Type": "application/octet-stream",
    "X-Content-Type-Options": "nosniff",
}


def is_download(scope: Scope) -> bool:
    return bool(scope["method"] in ("GET", "HEAD") and scope["path"].startswith(downloads.ADDRESS))


async def send_download(scope: Scope, receive: Any, send: Send) -> None:
    download = await database_sync_to_async(downloads.at)(scope["path"])
    headers = HEADERS | {
        # A file never changes, so a client may resume it whatever a restore did to its date.
        "ETag": f'"{download.pk.hex}"',
        "Content-Disposition": str(content_disposition_header(True, download.name)),
    }
    if settings.BUCKET:
        await from_bucket.ask(lambda: downloads.check_is_stored(download))
        await from_bucket.send_file(download.file, download.size, headers, scope, receive, send)
    else:
        downloads.check_is_stored(download)
        response = FileResponse(default_storage.path(download.file), headers=headers)
        await response(dict(scope), receive, send)
