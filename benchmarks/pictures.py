"""Peak memory for taking in the largest pictures: `python -m benchmarks.pictures`. Linux only."""

import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from crosshoc_site.foundation.files.images import PictureField

# The mode, the size, and how each is saved.
PICTURES: dict[str, tuple[str, tuple[int, int], dict[str, Any]]] = {
    "phone.jpg": ("RGB", (8064, 6048), {}),
    "progressive.jpg": ("RGB", (8064, 6048), {"progressive": True, "subsampling": 0}),
    "square.png": ("RGBA", (7000, 7000), {}),
    "middling.png": ("RGBA", (4790, 2990), {}),
    "square.gif": ("P", (7000, 7000), {}),
    "square.webp": ("RGBA", (7000, 7000), {"method": 0}),
    "phone.webp": ("RGBA", (4608, 3456), {"method": 0}),
    "phone.avif": ("RGBA", (4608, 3456), {"speed": 10, "subsampling": "4:4:4"}),
}
# An avatar or a club's logo; a cover, a screenshot or a club's backdrop.
FIELDS = {"avatar": ((256, 256), True), "cover": ((1600, 1000), False)}


def peak_mb() -> int:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) // 1024


def measure(path: Path, kind: str, at_once: int) -> str:
    settings.configure(USE_I18N=False)
    size, crop = FIELDS[kind]
    field, before, began = PictureField(size=size, crop=crop), peak_mb(), time.perf_counter()
    uploads = [SimpleUploadedFile(path.name, path.read_bytes()) for _ in range(at_once)]
    try:
        with ThreadPoolExecutor(at_once) as threads:
            list(threads.map(field.clean, uploads))
    except ValidationError:
        return f"refused, {peak_mb() - before} MB"
    return f"{peak_mb() - before} MB, {time.perf_counter() - began:.1f} s"


def main() -> None:
    cases = [("avatar", "1"), ("cover", "1"), ("avatar", "4")]
    rows = [["picture", *(f"{count} × {kind}" for kind, count in cases)]]
    with TemporaryDirectory() as folder:
        for name, (mode, size, options) in PICTURES.items():
            Image.new(mode, size, "teal").save(path := Path(folder, name), **options)
            commands = [[sys.executable, "-m", __spec__.name, path, *case] for case in cases]
            rows.append([name, *(subprocess.check_output(c, text=True) for c in commands)])
    sys.stdout.writelines(" | ".join(row) + "\n" for row in rows)


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.stdout.write(measure(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])))
    else:
        main()
