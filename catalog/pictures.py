"""Uploaded covers and screenshots: each kept in several widths."""

from typing import IO, Any

from django.core.files.base import ContentFile
from PIL import Image

from crosshoc_site.foundation.files.images import as_webp
from crosshoc_site.foundation.files.storage import WholeFiles

LARGEST = (1600, 900)
SMALLER_WIDTHS = (480, 960)


def at_width(name: str, width: int) -> str:
    return f"{name.removesuffix('.webp')}-{width}.webp"


class PictureStorage(WholeFiles):
    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        stored = super().save(name, content, max_length)
        try:
            self.add_smaller_copies(stored)
        except OSError:
            self.delete(stored)
            raise
        return stored

    def add_smaller_copies(self, name: str) -> None:
        for width in SMALLER_WIDTHS:
            if not self.exists(at_width(name, width)):
                with self.open(name) as file, Image.open(file) as picture:
                    picture.thumbnail((width, picture.height))
                    super().save(at_width(name, width), ContentFile(as_webp(picture)))

    def delete(self, name: str) -> None:
        for each in (name, *(at_width(name, width) for width in SMALLER_WIDTHS)):
            super().delete(each)


def picture_storage() -> PictureStorage:
    return PictureStorage()
