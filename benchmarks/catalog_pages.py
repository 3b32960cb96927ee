"""Times a first start, an import, and the catalog's pages after it, on a server of its own.

.venv/bin/python -m benchmarks.catalog_pages GAMES.csv
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx

from tests.servers import new_site

REQUESTS = 100
ADDRESSES = [
    "/",
    "/?genre=rpg&genre=strategy&sort=name",
    "/?section=top&platform=pc",
    "/?section=genres",
    "/?sort=price&page=400",
    "/?q=star+wars",
    "/games/1/ashen-crown",
    "/api/games?sort=popularity",
]


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def show(name: str, figure: str) -> None:
    sys.stdout.write(f"{name:<40} {figure}\n")


def time_page(client: httpx.Client, address: str) -> str:
    times = [seconds(lambda: client.get(address).raise_for_status()) for _ in range(REQUESTS)]
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    return f"median {1000 * median:.0f} ms, p95 {1000 * p95:.0f} ms"


def main(games_file: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, new_site(Path(folder)) as site:
        began = time.perf_counter()
        with (
            site.serve("--demo") as server,
            httpx.Client(base_url=server.url, trust_env=False) as client,
        ):
            client.get("/").raise_for_status()
            show("first start to first page", f"{time.perf_counter() - began:.1f} s")
            took = seconds(lambda: site.run("import_games", games_file).check_returncode())
            total = client.get("/api/games").json()["total"]
            show("import beside the running server", f"{took:.1f} s, to {total:,} games")
            for address in ADDRESSES:
                show(address, time_page(client, address))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
