"""Uploaded pictures are decoded and encoded anew, so that only their pixels are kept."""

from io import BytesIO
from typing import Any
from uuid import uuid4

from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from PIL import Image, ImageOps

MAX_UPLOAD_MB = 10
MAX_MEGAPIXELS = 50
TOO_MANY_PIXELS = f"A picture may have {MAX_MEGAPIXELS} megapixels at most."
FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "AVIF"]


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
            return self._encode(data)
        except Image.DecompressionBombError as error:
            raise forms.ValidationError(TOO_MANY_PIXELS) from error
        except (OSError, SyntaxError, ValueError) as error:
            message = "That file is no picture that we can read. Use JPEG, PNG, WebP, GIF or AVIF."
            raise forms.ValidationError(message) from error

    def _encode(self, upload: UploadedFile[bytes]) -> SimpleUploadedFile:
        with Image.open(upload, formats=FORMATS) as original:
            if original.width * original.height > MAX_MEGAPIXELS * 10**6:
                raise forms.ValidationError(TOO_MANY_PIXELS)
            picture = ImageOps.exif_transpose(original).convert("RGBA")
        if self.crop:
            picture = ImageOps.fit(picture, self.size)
        picture.thumbnail(self.size)
        return SimpleUploadedFile(f"{uuid4().hex}.webp", as_webp(picture), "image/webp")


def as_webp(picture: Image.Image) -> bytes:
    encoded = BytesIO()
    picture.save(encoded, "WEBP", quality=85)
    return encoded.getvalue()
