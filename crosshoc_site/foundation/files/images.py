"""Uploaded pictures are decoded and encoded anew, so that only their pixels are kept."""

import math
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from io import BytesIO
from typing import IO, Any
from uuid import uuid4

from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image, ImageOps

from crosshoc_site.foundation.database.faults import diagnose

MAX_UPLOAD_MB = 10
MAX_MEGAPIXELS = 50
# Decoding WebP, AVIF or CMYK takes up to four times the memory for each pixel.
MAX_COSTLY_MEGAPIXELS = 16
MAX_SIDE = 30_000
FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "AVIF"]
TOO_MANY_PIXELS = f"A picture may have {MAX_MEGAPIXELS} megapixels at most."
TOO_COSTLY = (
    f"A WebP, AVIF or CMYK picture may have {MAX_COSTLY_MEGAPIXELS} megapixels at most. "
    "Make it smaller, or save it as an RGB JPEG."
)
WAIT_SECONDS = 10
# A rough, cheap shrinking stops at this many times the size wanted, and a fine one does the rest.
ROUGH_MARGIN = 1.5
ROWS_A_STRIP = 16
TURNED_ON_ITS_SIDE = {5, 6, 7, 8}

# One picture at a time, and always on one thread: what a thread frees, only that thread uses again.
_decoder = ThreadPoolExecutor(1, "pictures")


class PictureField(forms.FileField):
    """Cleans an upload into a WebP that fits `size`, or with `crop` fills it."""

    def __init__(self, *, size: tuple[int, int], crop: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.size = size
        self.crop = crop
        self.widget.attrs |= {"accept": "image/*", "data-max-mb": MAX_UPLOAD_MB}

    def to_python(self, data: Any) -> Any:
        upload = super().to_python(data)
        if upload is None:
            return None
        if data.size > MAX_UPLOAD_MB * 2**20:
            raise forms.ValidationError(f"A picture may be {MAX_UPLOAD_MB} MB at most.")
        try:
            return self._encode_in_turn(data)
        except Image.DecompressionBombError as error:
            raise forms.ValidationError(TOO_MANY_PIXELS) from error
        except (OSError, SyntaxError, ValueError) as error:
            if diagnose(error):
                raise
            message = "That file is no picture that we can read. Use JPEG, PNG, WebP, GIF or AVIF."
            raise forms.ValidationError(message) from error

    def _encode_in_turn(self, upload: IO[bytes]) -> SimpleUploadedFile:
        job = _decoder.submit(self._encode, upload)
        wait([job], WAIT_SECONDS)
        # Only a job that has not begun can be cancelled.
        if job.cancel():
            raise forms.ValidationError("Too many pictures are arriving just now. Send it again.")
        return job.result()

    def _encode(self, upload: IO[bytes]) -> SimpleUploadedFile:
        """Its full size is in memory once at most, and a JPEG's never. It is turned when small."""
        upload.seek(0)
        with closing(Image.open(BytesIO(upload.read()), formats=FORMATS)) as original:
            _check_size(original)
            orientation = original.getexif().get(ExifTags.Base.Orientation, 1)
            frame = self.size[::-1] if orientation in TURNED_ON_ITS_SIDE else self.size
            size = frame if self.crop else _fitted(original.size, frame)
            original.draft(None, (int(size[0] * ROUGH_MARGIN), int(size[1] * ROUGH_MARGIN)))
            times = min(original.width / size[0], original.height / size[1]) / ROUGH_MARGIN
            picture = _reduced(original, max(int(times), 1))
        picture = ImageOps.fit(picture, size) if self.crop else picture.resize(size)
        picture.getexif()[ExifTags.Base.Orientation] = orientation
        ImageOps.exif_transpose(picture, in_place=True)
        return SimpleUploadedFile(f"{uuid4().hex}.webp", as_webp(picture), "image/webp")


def _fitted(size: tuple[int, int], frame: tuple[int, int]) -> tuple[int, int]:
    scale = min(frame[0] / size[0], frame[1] / size[1], 1)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def _check_size(picture: Image.Image) -> None:
    # Rounded down, as on the box: a camera of "50 megapixels" takes 8192 by 6144.
    megapixels = picture.width * picture.height // 10**6
    is_costly = picture.format in ("WEBP", "AVIF") or picture.mode == "CMYK"
    if is_costly and megapixels > MAX_COSTLY_MEGAPIXELS:
        raise forms.ValidationError(TOO_COSTLY)
    if megapixels > MAX_MEGAPIXELS:
        raise forms.ValidationError(TOO_MANY_PIXELS)
    if max(picture.size) > MAX_SIDE:
        raise forms.ValidationError(f"A picture may be {MAX_SIDE:,} pixels wide or high at most.")


def _reduced(original: Image.Image, times: int) -> Image.Image:
    """In strips, because converting and reducing would each copy the whole picture."""
    width, height = original.size
    small = Image.new("RGBA", (math.ceil(width / times), math.ceil(height / times)))
    for top in range(0, height, ROWS_A_STRIP * times):
        strip = original.crop((0, top, width, min(top + ROWS_A_STRIP * times, height)))
        if strip.mode == "I;16":
            # Converting would turn all but the darkest greys white.
            strip = strip.point(lambda grey: grey / 256)
        small.paste(strip.convert("RGBA").reduce(times), (0, top // times))
    return small


def as_webp(picture: Image.Image) -> bytes:
    encoded = BytesIO()
    picture.save(encoded, "WEBP", quality=85)
    return encoded.getvalue()
