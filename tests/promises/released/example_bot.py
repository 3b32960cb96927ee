"""Plays one casual battle of Neo Crush through the public API, with the standard library alone.

    python example_bot.py SITE USERNAME PASSWORD [GAME_ID]

With a game's id it joins that room. Without, it plays the easy computer opponent for 20 seconds.
"""

import json
import sys
import time
from itertools import product
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

SECONDS_A_MOVE = 1.0


class Site:
    def __init__(self, url: str, username: str, password: str) -> None:
        self.url, self.headers = url, {"Content-Type": "application/json"}
        token = self.call("auth/login", {"username": username, "password": password})["token"]
        self.headers["Authorization"] = f"Bearer {token}"

    def call(self, path: str, body: dict[str, Any] | None = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        with urlopen(Request(f"{self.url}/api/{path}", data, self.headers)) as response:
            return json.load(response)


def find_swap(board: list[str]) -> dict[str, list[int]]:
    """The first swap that makes a run or a synergy."""
    gems = {(r, c): gem for r, row in enumerate(board) for c, gem in enumerate(row.split())}
    pairs = [((r, c), (r + down, c + 1 - down)) for (r, c), down in product(gems, (0, 1))]
    for one, other in ((one, other) for one, other in pairs if other in gems):
        swapped = gems | {one: gems[other], other: gems[one]}
        is_blast = [gems[cell][1:] in ("b", "h", "v") for cell in (one, other)]
        if has_run(swapped) or "*" in (gems[one], gems[other]) or all(is_blast):
            return {"from": list(one), "to": list(other)}
    raise AssertionError("The server never leaves a board without a legal swap.")


def has_run(gems: dict[tuple[int, int], str]) -> bool:
    return any(
        gem[0] != "*"
        and all(gems.get((r + n * down, c + n * (1 - down)), " ")[0] == gem[0] for n in (1, 2))
        for ((r, c), gem), down in product(gems.items(), (0, 1))
    )


def play(site: Site, path: str) -> Any:
    while (game := site.call(path))["status"] in ("waiting", "active"):
        if you := game["you"]:
            try:
                site.call(f"{path}/moves", {"seq": you["seq"] + 1, **find_swap(you["board"])})
            except HTTPError as refusal:
                # Our clock has run out, or it is not our turn.
                if refusal.code != 409:
                    raise
        time.sleep(SECONDS_A_MOVE)
    return game


def main(url: str, username: str, password: str, game_id: str = "") -> None:
    site = Site(url, username, password)
    if game_id:
        site.call(f"neo-crush/games/{game_id}/join", {})
    else:
        wish = {"gameType": "multiplayer", "maxPlayers": 2, "timeLimit": 20, "bots": ["easy"]}
        game_id = site.call("neo-crush/games", wish)["id"]
    for player in play(site, f"neo-crush/games/{game_id}")["players"]:
        print(f"{player['rank']}. {player['name']}: {player['score']}")  # noqa: T201


if __name__ == "__main__":
    main(*sys.argv[1:])
