"""Files for those who may play a game: taking them in, part by part, and links to them."""

from datetime import timedelta
from typing import Any
from urllib.parse import quote
from uuid import UUID

from django.core import signing
from django.db.models import QuerySet

from catalog.models import Game
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.files.deleting import delete_on_commit
from crosshoc_site.foundation.files.storage import uploads
from crosshoc_site.foundation.web.refusals import (
    NotAllowed,
    NotFound,
    WrongState,
    get_or_refuse,
)
from deck import access
from deck.models import Download

ADDRESS = "/files/"
LINK_LASTS = timedelta(hours=12)
_SALT = "deck.stock.downloads"


def begin(game: Game, name: str, size: int, modified: int, note: str) -> Download:
    """The same file again goes on from where its upload stopped."""
    facts = {"game": game, "name": name, "size": size, "modified": modified}
    download = Download.objects.filter(**facts).first() or Download(**facts)
    uploads().check_room(download.file, size)
    download.note = note or download.note
    download.save()
    return download


def receive(download: Download, offset: int, length: int, part: Any) -> int:
    """Return how much of the file has come."""
    if not 0 <= offset <= download.received or offset + length > download.size:
        raise WrongState("That part does not fit. Choose the file again to go on.")
    if not download.is_complete:
        uploads().add_part(download.file, download.size, offset, part)
    if (received := download.received) == download.size:
        Download.objects.filter(pk=download.pk).update(is_complete=True)
    return received


def delete(downloads: QuerySet[Download]) -> None:
    files = [download.file for download in downloads]
    downloads.delete()
    for file in files:
        delete_on_commit(file)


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
    return _open_to(User.objects.filter(pk=user_id, is_active=True).first(), UUID(download_id))


def check_is_stored(download: Download) -> None:
    if download.received != download.size:
        raise NotFound("This file is missing from the server. Please tell the staff.")
