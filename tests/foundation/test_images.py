import subprocess
import sys
import threading
from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image

from crosshoc_site.foundation.files import images

RED, BLUE = (255, 0, 0), (0, 0, 255)


def taken_in(picture, kind, size=(100, 50), crop=False, **options):
    picture.save(data := BytesIO(), kind, **options)
    upload = SimpleUploadedFile("picture", data.getvalue())
    return Image.open(images.PictureField(size=size, crop=crop).clean(upload))


def red_over_blue(size):
    picture = Image.new("RGB", size, BLUE)
    picture.paste(RED, (0, 0, size[0], size[1] // 2))
    return picture


def colours_at(picture, *places):
    """Rounded, since WebP is lossy."""
    seen = [picture.convert("RGB").getpixel(place) for place in places]
    return [tuple(255 * round(part / 255) for part in colour) for colour in seen]


@pytest.mark.parametrize("kind", images.FORMATS)
def test_a_picture_is_shrunk_whole(kind):
    picture = taken_in(red_over_blue((1001, 499)), kind)
    assert picture.size == (100, 50)
    assert colours_at(picture, (0, 0), (99, 22), (0, 28), (99, 49)) == [RED, RED, BLUE, BLUE]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF"])
def test_a_photo_taken_upright_comes_out_upright(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    picture = taken_in(red_over_blue((800, 400)), kind, size=(200, 100), exif=exif)
    assert (picture.size, dict(picture.getexif())) == ((50, 100), {})
    assert colours_at(picture, (5, 50), (45, 50)) == [BLUE, RED]


@pytest.mark.parametrize("kind", ["PNG", "GIF"])
def test_a_transparent_colour_stays_transparent(kind):
    picture = taken_in(Image.new("P", (900, 900)), kind, transparency=0)
    assert picture.getpixel((9, 9))[3] == 0


def test_a_grey_of_sixteen_bits_stays_grey():
    picture = taken_in(Image.new("I;16", (900, 900), 2**15), "PNG")
    assert picture.getpixel((9, 9))[0] == pytest.approx(128, abs=3)


@pytest.mark.parametrize(
    ("mode", "size", "kind", "limit"),
    [
        ("RGB", (2000, 1000), "WEBP", "RGB JPEG"),
        ("CMYK", (2000, 1000), "JPEG", "RGB JPEG"),
        ("1", (30_001, 1), "PNG", "30,000 pixels"),
    ],
)
def test_what_would_take_too_much_memory_is_refused(mode, size, kind, limit, monkeypatch):
    monkeypatch.setattr(images, "MAX_COSTLY_MEGAPIXELS", 1)
    with pytest.raises(ValidationError, match=limit):
        taken_in(Image.new(mode, size), kind, method=0)


def test_a_picture_does_not_wait_for_ever_behind_others(monkeypatch):
    monkeypatch.setattr(images, "WAIT_SECONDS", 0)
    images._decoder.submit((done := threading.Event()).wait)
    try:
        with pytest.raises(ValidationError, match="Send it again"):
            taken_in(red_over_blue((9, 9)), "PNG")
    finally:
        done.set()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
@pytest.mark.parametrize(
    ("name", "size", "most_mb"), [("phone.jpg", (8192, 6144), 40), ("a.png", (3000, 3000), 70)]
)
def test_four_pictures_at_once_take_the_memory_of_one(tmp_path, name, size, most_mb):
    Image.new("RGB", size, "teal").save(tmp_path / name)
    command = [sys.executable, "-m", "benchmarks.pictures", tmp_path / name, "avatar", "4"]
    assert int(subprocess.check_output(command).split()[0]) < most_mb
