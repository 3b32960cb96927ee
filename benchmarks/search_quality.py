"""Imports a list of games into a site of its own, and counts how often search finds the one meant.

.venv/bin/python -m benchmarks.search_quality GAMES.csv [QUERIES.tsv ...]
"""

import sys
import tempfile
import time
from pathlib import Path

import httpx

from benchmarks.one_user import show, spread
from tests.processes import Site

QUERY_LISTS = sorted(Path(__file__).with_name("search-queries").glob("*.tsv"))


def plain(title: str) -> str:
    return "".join(filter(str.isalnum, title.casefold()))


def judge(client: httpx.Client, queries: Path) -> None:
    lines = [line.split("\t") for line in queries.read_text().splitlines() if line[0] != "#"]
    places, times = [], []
    for query, *meant in lines:
        began = time.perf_counter()
        answer = client.get("/api/games", params={"q": query, "limit": 3}).raise_for_status()
        times.append(time.perf_counter() - began)
        found = [game["title"] for game in answer.json()["games"]]
        hits = [n for n, title in enumerate(found, 1) if plain(title) in map(plain, meant)]
        places.append(min(hits, default=0))
        if places[-1] != 1:
            show(f"  {query}", " | ".join(found))
    first, top_three = places.count(1), len(places) - places.count(0)
    show(queries.name, f"of {len(places)}: {first} first, {top_three} in three; {spread(times)}")


def main(games_file: Path, query_lists: list[Path]) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Site.with_database(Path(folder), CROSSHOC_RATE_LIMITS="off") as site,
    ):
        site.run("import_games", games_file).check_returncode()
        with site.serve() as server, httpx.Client(base_url=server.url, trust_env=False) as client:
            for queries in query_lists:
                judge(client, queries)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), [Path(name) for name in sys.argv[2:]] or QUERY_LISTS)
