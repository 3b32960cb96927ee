"""Uploaded covers and screenshots: each kept in several widths."""

from contextlib import suppress
from typing import IO, Any

from django.core.files.base import ContentFile, File
from django.core.files.storage import Storage, default_storage
from PIL import Image

from crosshoc_site.foundation.files.images import as_webp

LARGEST = (1600, 900)
SMALLER_WIDTHS = (480, 960)


def at_width(name: str, width: int) -> str:
    return f"{name.removesuffix('.webp')}-{width}.webp"


def with_smaller_copies(name: str) -> list[str]:
    return [name, *(at_width(name, width) for width in SMALLER_WIDTHS)]


class PictureStorage(Storage):
    """The site's storage, whichever that is, with the smaller copies."""

    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        stored = default_storage.save(name, content, max_length)
        try:
            self.add_smaller_copies(stored)
        except OSError:
            with suppress(OSError):
                self.delete(stored)
            raise
        return stored

    def add_smaller_copies(self, name: str) -> None:
        for width in SMALLER_WIDTHS:
            if not self.exists(at_width(name, width)):
                with self.open(name) as file, Image.open(file) as picture:
                    picture.thumbnail((width, picture.height))
                    default_storage.save(at_width(name, width), ContentFile(as_webp(picture)))

    def delete(self, name: str) -> None:
        for each in with_smaller_copies(name):
            default_storage.delete(each)

    def open(self, name: str, mode: str = "rb") -> File[Any]:
        return default_storage.open(name, mode)

    def exists(self, name: str) -> bool:
        return default_storage.exists(name)

    def size(self, name: str) -> int:
        return default_storage.size(name)

    def url(self, name: str | None) -> str:
        return default_storage.url(name)


def picture_storage() -> PictureStorage:
    return PictureStorage()
