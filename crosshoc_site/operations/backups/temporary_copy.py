"""Runs a read-only command on an upgraded copy, when the database is empty or out of date."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import connection

from crosshoc_site.foundation.web.refusals import Refusal
from crosshoc_site.operations.backups.saving import save
from crosshoc_site.server.processes import tidy_up_on_sigterm

NOTE = (
    "This database is of an earlier release. It stays so, and an upgraded copy is read, which is "
    "slower. `crosshoc serve` upgrades it.\n"
)


def run_on_a_copy(arguments: list[str]) -> int | str:
    """Return what to exit with. The copy is on SQLite, and is deleted afterwards."""
    tidy_up_on_sigterm()
    with TemporaryDirectory(prefix="crosshoc-copy-") as folder:
        unshared = dict.fromkeys(["DATABASE_URL", "REDIS_URL", "CROSSHOC_STORAGE_URL"], "")
        copy = os.environ | unshared | {"CROSSHOC_DATA_DIR": folder}
        # Any command that writes gives an empty site its tables.
        filling = ["clearsessions"]
        if connection.introspection.table_names():
            sys.stderr.write(NOTE)
            filling = ["restore", str(backup := Path(folder, "site.zip"))]
            try:
                save(backup, with_uploads=False)
            except Refusal as refusal:
                return f"crosshoc: {refusal.message}"
        program = [sys.executable, "-m", "crosshoc_site"]
        failure = subprocess.call([*program, *filling], env=copy, stdout=subprocess.DEVNULL)
        return failure or subprocess.call([*program, *arguments], env=copy)
