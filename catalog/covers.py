"""What a game's cover and screenshots look like on a page."""

import math
import unicodedata
from dataclasses import dataclass
from functools import cache

from django.db.models.fields.files import FieldFile
from django.templatetags.static import static

from catalog import scenes
from catalog.models import Game, Genre, Screenshot
from catalog.pictures import LARGEST, SMALLER_WIDTHS, at_width

# For each lettering, the width of a broad letter in em, and the largest size. Sizes, and the box
# that a title must fit, are in hundredths of the cover's width.
METRICS = {
    "epic": (0.8, 9.0),
    "swift": (0.68, 9.0),
    "bold": (0.49, 11.5),
    "playful": (0.56, 10.5),
    "calm": (0.78, 8.0),
    "breezy": (0.52, 12.0),
}
BOX_AT_LEFT = (46, 40)
BOX_ABOVE_ROAD = (84, 17)
LINE_HEIGHT = 1.1
RAGGED_LINES = 1.5
SMALLEST_UNBROKEN_WORD = 4.0


@dataclass(frozen=True)
class Picture:
    small: str
    large: str
    # For an upload, the widths that a browser may choose from.
    srcset: str = ""

    @classmethod
    def of(cls, upload: FieldFile, address: str) -> "Picture | None":
        if not upload:
            return cls(address, address) if address else None
        urls = {width: at_width(upload.url, width) for width in SMALLER_WIDTHS}
        urls[LARGEST[0]] = upload.url
        srcset = ", ".join(f"{url} {width}w" for width, url in urls.items())
        return cls(urls[min(urls)], upload.url, srcset)

    @staticmethod
    @cache
    def of_scene(name: str) -> "Picture":
        return Picture(static(f"img/scenes/{name}-480.webp"), static(f"img/scenes/{name}.webp"))


@dataclass(frozen=True)
class Cover:
    """A lettered scene, with the game's own picture over it if there is one and it loads."""

    title: str
    scene: str
    lettering: str
    stand_in: Picture
    own: Picture | None

    @property
    def url(self) -> str:
        return (self.own or self.stand_in).large

    @property
    def title_size(self) -> str:
        """The largest size at which the longest word fits a line and the whole fits the box."""
        letter, largest = METRICS[self.lettering]
        width, height = BOX_ABOVE_ROAD if self.scene == "road" else BOX_AT_LEFT
        longest_word = max((_ems(word, letter) for word in self.title.split()), default=1)
        by_word = max(width / longest_word, SMALLEST_UNBROKEN_WORD)
        needed = max(_ems(self.title, letter), 1) * LINE_HEIGHT * RAGGED_LINES
        return f"{min(largest, by_word, math.sqrt(width * height / needed)):.1f}"


def _ems(text: str, letter: float) -> float:
    def width(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF":
            return 1.05
        # Scripts that the lettering lacks fall back to a font of ordinary width.
        return letter if ord(character) < 0x250 else max(letter, 0.75)

    return letter * len(text) if text.isascii() else sum(map(width, text))


def cover_of(game: Game, genres: list[Genre]) -> Cover:
    slugs = [genre.slug for genre in genres]
    name = game.scene or scenes.picture_for(game.title, slugs, game.pk)
    own, lettering = Picture.of(game.cover, game.cover_url), scenes.lettering_for(name, slugs)
    return Cover(game.title, scenes.scene_of(name), lettering, Picture.of_scene(name), own)


def picture_of(screenshot: Screenshot) -> Picture:
    return Picture.of(screenshot.image, screenshot.url) or Picture.of_scene(screenshot.scene)
