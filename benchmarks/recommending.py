"""How often a held-out game is among ten recommendations, beside three baselines.

.venv/bin/python -m benchmarks.recommending GAMES.csv PLAYS.csv [SEED]

PLAYS.csv has `member` and `title`. ALS needs the package `implicit`. Its constants and ours
were tuned on the seeds 101 and 102.
"""

import csv
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np
from implicit.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix

from benchmarks.one_user import show, spread
from tests.processes import Site, http_client

TESTED, SHOWN, MOST_LIKES = 2500, 10, 200
IDS = """
from catalog.importing.namesakes import Namesakes
found = Namesakes(titles := {titles!r})
answer = [found.find(title).pk for title in titles]
"""
Libraries = list[list[int]]


def read(plays: Path) -> tuple[list[str], Libraries]:
    """The titles, and each member's games as places among them."""
    places, libraries = dict[str, int](), defaultdict(set)
    with plays.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            libraries[row["member"]].add(places.setdefault(row["title"], len(places)))
    return list(places), list(map(sorted, libraries.values()))


def hold_out(libraries: Libraries, seed: int) -> dict[int, int]:
    """Take one game out of some libraries, and return it by the library's number."""
    dice = Random(seed)
    tested = dice.sample([n for n, games in enumerate(libraries) if len(games) > 1], TESTED)
    return {n: libraries[n].pop(dice.randrange(len(libraries[n]))) for n in tested}


def baselines(libraries: Libraries, games: int, tested: list[int]) -> dict[str, Libraries]:
    held = np.zeros((len(libraries), games), np.float32)
    for number, library in enumerate(libraries):
        held[number, library] = 1
    inverse = np.linalg.inv(held.T @ held + 200 * np.eye(games))
    als = AlternatingLeastSquares(32, regularization=100, alpha=10, random_state=1)
    als.fit(csr_matrix(held), show_progress=False)
    scores = {
        "most popular": held.sum(0),
        "ALS": als.user_factors[tested] @ als.item_factors.T,
        "EASE": held[tested] @ (-inverse / inverse.diagonal()),
    }
    return {
        name: np.argsort(-np.where(held[tested], -np.inf, each))[:, :SHOWN].tolist()
        for name, each in scores.items()
    }


def ours(site: Site, titles: list[str], libraries: Libraries, tested: list[int]) -> Libraries:
    """Through the command and the API, as a shop would."""
    with (history := site.folder / "history.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ((n, titles[game]) for n, games in enumerate(libraries) for game in games)
        csv.writer(file).writerows([("member", "title"), *rows])
    site.run("import_history", history).check_returncode()
    ids = site.shell.run(IDS.format(titles=titles))
    places, found, times = {pk: place for place, pk in enumerate(ids)}, [], []
    with site.serve("--no-tasks") as server, http_client(base_url=server.url) as http:
        for number in tested:
            likes = [ids[game] for game in libraries[number][:MOST_LIKES]]
            began = time.perf_counter()
            answer = http.get("/api/recommendations", params={"like": likes}).raise_for_status()
            times.append(time.perf_counter() - began)
            found.append([places.get(game["id"], -1) for game in answer.json()["games"]])
    show("our answers", spread(times))
    return found


def main(games_file: Path, plays: Path, seed: int) -> None:
    titles, libraries = read(plays)
    missing = hold_out(libraries, seed)
    results = baselines(libraries, len(titles), list(missing))
    with (
        tempfile.TemporaryDirectory() as folder,
        Site.with_database(Path(folder), CROSSHOC_RATE_LIMITS="off") as site,
    ):
        site.run("import_games", games_file).check_returncode()
        results["ours"] = ours(site, titles, libraries, list(missing))
    for name, lists in results.items():
        hits = sum(game in shown for game, shown in zip(missing.values(), lists, strict=True))
        seen = len({game for shown in lists for game in shown}) / len(titles)
        show(name, f"{hits / TESTED:.1%} found; shows {seen:.1%} of the games")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 1)
