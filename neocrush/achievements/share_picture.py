"""The picture that a shared link shows in a chat or a feed."""

from io import BytesIO
from pathlib import Path

from django.conf import settings
from PIL import Image, ImageDraw, ImageFont, ImageOps

SIZE = 1200, 630
BADGE_AT, BADGE_SIZE = (70, 135), (360, 360)
TEXT_LEFT, TEXT_WIDTH = 470, 670


def _static(name: str) -> Path:
    return Path(settings.ASSETS_DIR, "static", name)


def _fitting(text: str, size: int, weight: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(_static("fonts/unbounded-latin.woff2"), size)
    font.set_variation_by_axes([weight])
    return font if font.getlength(text) <= TEXT_WIDTH else _fitting(text, size - 2, weight)


def draw(badge: str, name: str, headline: str, detail: str) -> bytes:
    with Image.open(_static("img/scenes/arena.webp")) as scene:
        picture = ImageOps.fit(scene.convert("RGB"), SIZE)
    with Image.open(_static(badge)) as emblem:
        scaled = emblem.convert("RGBA").resize(BADGE_SIZE)
    picture.paste(scaled, BADGE_AT, scaled)
    # The font has Latin letters only.
    who = name if max(name) <= "\xff" else "A player"
    lines = [
        (who, 190, 40, 600, "#f5f3ff"),
        (headline, 295, 92, 800, "#ffe066"),
        (detail, 385, 28, 400, "#f5f3ff"),
        ("Neo Crush", 570, 28, 800, "#ff9ad8"),
    ]
    for text, middle, size, weight, colour in lines:
        font = _fitting(text, size, weight)
        ImageDraw.Draw(picture).text((TEXT_LEFT, middle), text, colour, font, anchor="lm")
    encoded = BytesIO()
    picture.save(encoded, "JPEG", quality=88)
    return encoded.getvalue()
