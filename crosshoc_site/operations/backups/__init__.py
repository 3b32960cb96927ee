"""A whole site in one zip, which opens on either database and in any later release.

It holds `manifest.json`, a `tables/NAME.jsonl` for each table, `uploads/`, and `secret-key`.
"""

from typing import Any

FORMAT = 1
MANIFEST, SECRET_KEY, UPLOADS = "manifest.json", "secret-key", "uploads/"


def summary(manifest: dict[str, Any]) -> str:
    rows = sum(table["rows"] for table in manifest["tables"].values())
    return f"{rows:,} rows and {manifest['uploads']:,} uploaded files"
