"""Times a first start, an import, the pages after it, and swaps, on a server of its own.

.venv/bin/python -m benchmarks.one_user GAMES.csv
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from tests.live.clients import Program
from tests.processes import Server, Site

REQUESTS = 100
ADDRESSES = [
    "/",
    "/?genre=rpg&genre=strategy&sort=name",
    "/?section=top&platform=pc",
    "/?section=genres",
    "/?sort=price&page=400",
    "/?q=star+wars",
    "/search/suggestions?q=zelda+ocarnia",
    "/?genre=rpg&filters=open",
    "/games/1/ashen-crown",
    "/api/games?sort=popularity",
]


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def show(name: str, figure: str) -> None:
    sys.stdout.write(f"{name:<40} {figure}\n")


def spread(times: list[float]) -> str:
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    return f"median {1000 * median:.0f} ms, p95 {1000 * p95:.0f} ms"


def time_page(client: httpx.Client, address: str) -> str:
    return spread(
        [seconds(lambda: client.get(address).raise_for_status()) for _ in range(REQUESTS)]
    )


def time_swaps(server: Server, name: str, go_on: Callable[[int], bool]) -> None:
    """Swap at a legal pace while `go_on`, and time both the answer and the leaderboard."""
    player, answers, leaderboards = Program(server), [], []
    with player.socket(player.create(timeLimit=1800)) as socket:
        while go_on(len(answers)):
            answers.append(seconds(socket.swap))
            leaderboards.append(answers[-1] + seconds(lambda: socket.next("leaderboard")))
            time.sleep(0.25)
    show(f"{name}: answer", spread(answers))
    show(f"{name}: leaderboard", spread(leaderboards))


def time_import(server: Server, games_file: Path) -> None:
    def run() -> None:
        server.site.run("import_games", games_file).check_returncode()

    with ThreadPoolExecutor(1) as thread:
        importing = thread.submit(seconds, run)
        time_swaps(server, "swap during the import", lambda n: n < 2 or not importing.done())
    show("import beside the running server", f"{importing.result():.1f} s")


def main(games_file: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, Site.with_database(Path(folder)) as site:
        began = time.perf_counter()
        with (
            site.serve("--demo") as server,
            httpx.Client(base_url=server.url, trust_env=False) as client,
        ):
            client.get("/").raise_for_status()
            show("first start to first page", f"{time.perf_counter() - began:.1f} s")
            time_import(server, games_file)
            show("games", f"{client.get('/api/games').json()['total']:,}")
            for address in ADDRESSES:
                show(address, time_page(client, address))
            time_swaps(server, "swap", lambda count: count < REQUESTS)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
