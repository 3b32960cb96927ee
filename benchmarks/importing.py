"""Times `import_games` on a CSV file, on it again, and on a file with ten times its rows.

.venv/bin/python -m benchmarks.importing GAMES.csv TITLE_COLUMN
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.one_user import show
from tests.processes import CROSSHOC, Site

# Each copy of a row becomes another game, with a title that sorts and is spelled differently.
PREFIXES = [
    "",
    "Amber",
    "Bright",
    "Cobalt",
    "Distant",
    "Eastern",
    "Frozen",
    "Golden",
    "Hidden",
    "Iron",
]


def tenfold(source: Path, title_column: str, target: Path) -> None:
    with source.open(newline="") as read, target.open("w", newline="") as written:
        rows = list(csv.DictReader(read))
        writer = csv.DictWriter(written, list(rows[0]))
        writer.writeheader()
        for prefix in PREFIXES:
            writer.writerows(row | {title_column: f"{prefix} {row[title_column]}"} for row in rows)


def time_import(site: Site, name: str, games_file: Path) -> float:
    """The whole command, from the start of Python to its exit."""
    began, quiet = time.perf_counter(), subprocess.DEVNULL
    command = [*CROSSHOC, "import_games", str(games_file)]
    with subprocess.Popen(command, env=site.environment, stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    if status:
        sys.exit(f"{games_file} was not imported.")
    show(name, f"{seconds:.1f} s, {usage.ru_maxrss // 1024} MB")
    return seconds


def main(games_file: Path, title_column: str) -> None:
    with tempfile.TemporaryDirectory() as folder, Site.with_database(Path(folder)) as site:
        site.run("migrate").check_returncode()
        once = time_import(site, "the file", games_file)
        time_import(site, "the same file again", games_file)
    with tempfile.TemporaryDirectory() as folder, Site.with_database(Path(folder)) as site:
        site.run("migrate").check_returncode()
        tenfold(games_file, title_column, larger := Path(folder) / "tenfold.csv")
        show("  as a multiple", f"{time_import(site, 'ten times the rows', larger) / once:.1f}")
    with (
        tempfile.TemporaryDirectory() as folder,
        Site.with_database(Path(folder)) as site,
        site.serve(),
    ):
        time_import(site, "the file, beside a running server", games_file)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
