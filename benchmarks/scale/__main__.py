import argparse
import resource
import tempfile
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from benchmarks.scale import arena, engine, live, meaning, pages, phone, scenes, services

PARTS = {
    "page": pages.page_cost,
    "catalog": pages.catalog_at_scale,
    "meaning": meaning.descriptive_searches,
    "recommendations": pages.recommendations,
    "leaderboards": pages.leaderboards,
    "engine": engine.moves,
    "throughput": live.throughput,
    "crowd": live.crowd,
    "history": live.history,
    "watchers": live.watchers,
    "tournaments": scenes.tournaments,
    "arena": arena.arena,
    "lobby": scenes.lobby,
    "phone": phone.first_view,
    "soak": live.soak,
}
VERDICTS = {True: "met", False: "missed", None: ""}


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep the data there, and reuse it"
    )
    parser.add_argument(
        "--described", nargs="+", type=Path, default=[], metavar="FILE", help="games for `meaning`"
    )
    asked = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    table = Table("Work", "Measured", "Baseline", "Target", "", box=box.MARKDOWN)
    with (
        tempfile.TemporaryDirectory() as scratch,
        services.running(
            (asked.keep or Path(scratch)).resolve(), tuple(asked.described)
        ) as running,
    ):
        try:
            for part in asked.only:
                Console(stderr=True).log(f"Measuring: {part}")
                for *cells, is_met in PARTS[part](running):
                    Console(stderr=True).print(*cells, sep=" | ", soft_wrap=True)
                    table.add_row(*cells, VERDICTS[is_met])
        finally:
            Console(width=200).print(table)


if __name__ == "__main__":
    main()
