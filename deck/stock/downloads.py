"""Files for those who may play a game: taking them in, part by part, and links to them."""

import os
from datetime import timedelta
from functools import partial
from shutil import copyfileobj, disk_usage
from typing import Any
from urllib.parse import quote
from uuid import UUID

from django.conf import settings
from django.core import signing
from django.db import transaction
from django.db.models import QuerySet
from django.template.defaultfilters import filesizeformat

from catalog.models import Game
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import (
    BadInput,
    NotAllowed,
    NotFound,
    WrongState,
    get_or_refuse,
)
from deck import access
from deck.models import Download

ADDRESS = "/files/"
LINK_LASTS = timedelta(hours=12)
# The database is on the same disk, unless it is PostgreSQL's.
SPARE_BYTES = 2**28
_SALT = "deck.stock.downloads"


def begin(game: Game, name: str, size: int, modified: int, note: str) -> Download:
    """The same file again goes on from where its upload stopped."""
    facts = {"game": game, "name": name, "size": size, "modified": modified}
    download = Download.objects.filter(**facts).first() or Download(**facts)
    if size - download.received > (free := disk_usage(settings.DATA_DIR).free) - SPARE_BYTES:
        raise BadInput(f"The server's disk has only {filesizeformat(free)} free.")
    download.note = note or download.note
    download.save()
    return download


def receive(download: Download, offset: int, length: int, part: Any) -> None:
    """A part has its place in the file, so one that is sent twice does no harm."""
    if not 0 <= offset <= download.received or offset + length > download.size:
        raise WrongState("That part does not fit. Choose the file again to go on.")
    if download.is_complete:
        return
    download.path.parent.mkdir(parents=True, exist_ok=True)
    download.path.touch()
    with download.path.open("r+b") as file:
        file.seek(offset)
        copyfileobj(part, file)
        file.flush()
        os.fsync(file)
    if download.received == download.size:
        Download.objects.filter(pk=download.pk).update(is_complete=True)


def delete(downloads: QuerySet[Download]) -> None:
    for download in downloads:
        transaction.on_commit(partial(download.path.unlink, missing_ok=True), robust=True)
    downloads.delete()


def _open_to(user: User | None, download_id: UUID) -> Download:
    download = get_or_refuse(Download.objects.filter(is_complete=True), download_id, "file")
    if not (user and access.playable_until(user, download.game_id)):
        raise NotAllowed("This file is for those whose lease of the game is running.")
    return download


def link_for(user: User, download_id: UUID) -> str:
    """It needs no cookie, so that a download manager can use it."""
    download = _open_to(user, download_id)
    token = signing.dumps([download.pk.hex, user.pk], salt=_SALT)
    return f"{ADDRESS}{token}/{quote(download.name, safe='')}"


def at(path: str) -> Download:
    """The lease is checked again, so a refund ends a link before it expires."""
    token = path.removeprefix(ADDRESS).partition("/")[0]
    try:
        download_id, user_id = signing.loads(token, salt=_SALT, max_age=LINK_LASTS)
    except signing.SignatureExpired as error:
        raise NotAllowed("This link has expired. Get a new one in My Deck.") from error
    except signing.BadSignature as error:
        raise NotFound("There is no such file.") from error
    download = _open_to(User.objects.filter(pk=user_id, is_active=True).first(), UUID(download_id))
    if download.received != download.size:
        raise NotFound("This file is missing from the server. Please tell the staff.")
    return download
