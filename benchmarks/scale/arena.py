"""A whole arena on two workers, with the big screen and every player's standings page open."""

import asyncio
import gc
import json
import os
import re
import statistics
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from random import Random
from typing import Any

import uvloop
from rich.console import Console

from benchmarks.scale.browsers import Browser
from benchmarks.scale.results import Row, ms, percentile, within
from benchmarks.scale.scenes import call
from benchmarks.scale.services import Services, fill
from tests.processes import Server

PLAYERS, GAME_SECONDS, REPLAY_SECONDS = 200, 60, 28
MINUTES = int(os.environ.get("ARENA_MINUTES", "20"))


async def _project(screen: Browser, address: str) -> None:
    """As the big screen does, it fetches the game that its region names."""
    await screen.go_to(address)
    while True:
        await asyncio.sleep(REPLAY_SECONDS)
        if named := re.search(r'data-game="([\w-]+)"', await screen.get(address)):
            path = f"/api/neo-crush/games/{named[1]}"
            for player in json.loads((await screen.get(path)).partition("\r\n\r\n")[2])["players"]:
                await screen.get(f"{path}/frames?seatId={player['seatId']}")


async def _log_a_minute(minute: int, phones: list[Browser]) -> None:
    before = {player: len(player.times) for phone in phones for player in phone.played}
    await asyncio.sleep(60)
    times = [t for phone in phones for p in phone.played for t in p.times[before.get(p, 0) :]]
    figures = ", ".join(f"p{share} {ms(percentile(times, share))}" for share in (50, 90, 99))
    Console(stderr=True).log(f"Moves in minute {minute}: {figures}")


async def _evening(
    server: Server, staff: Any, members: list[Any]
) -> tuple[list[Browser], Any, int]:
    wish = {"name": "Open", "format": "arena", "minutes": MINUTES, "timeLimit": GAME_SECONDS}
    arena, dice = await call(server, staff, "POST /tournaments", wish), Random(1)
    path, room, over = f"/tournaments/{arena['id']}", f"tournament.{arena['id']}", asyncio.Event()
    phones = [Browser(server.port, each, dice.uniform(1, 2)) for each in members]
    pages, screen = [Browser(server.port, each) for each in members], Browser(server.port, staff)
    tasks = [asyncio.create_task(_project(screen, f"/join/{arena['code']}/screen"))]
    for member, phone, page in zip(members, phones, pages, strict=True):
        await call(server, member, f"POST {path}/join")
        await page.go_to(arena["url"], room)
        tasks.append(asyncio.create_task(phone.compete(arena["url"], room, over.is_set)))
    await call(server, staff, f"POST {path}/start")
    for minute in range(1, MINUTES + 1):
        await _log_a_minute(minute, phones)
    for _ in range(30):
        await asyncio.sleep(10)
        if (state := await call(server, staff, f"GET {path}"))["status"] != "active":
            break
    over.set()
    await asyncio.gather(*tasks[1:], *(each.leave() for each in [*pages, screen]))
    tasks[0].cancel()
    return phones, state, min(each.updates for each in [*pages, screen])


def _points(phone: Browser) -> int:
    """From the results that this player's own socket was sent."""
    points = streak = 0
    for player in phone.played:
        ranks = {
            each["userId"] == phone.member["id"]: each["rank"] for each in player.game["players"]
        }
        if player.game["status"] == "completed":
            streak = streak + 1 if ranks[True] < ranks[False] else 0
            points += (4 if streak > 2 else 2) if streak else ranks[True] == ranks[False]
    return points


def _waits(phone: Browser) -> Iterator[float]:
    for last, following in zip(phone.played, phone.played[1:], strict=False):
        ended = datetime.fromisoformat(last.game["finishedAt"]).timestamp()
        yield phone.told_at[following.game_id] - ended


def arena(services: Services) -> Iterator[Row]:
    site = services.site("live", "credentials", 1)
    staff, *members = json.loads(fill(site, "crowd", PLAYERS + 1))
    # Its pauses in this process would count as the server's.
    gc.disable()
    with site.serve("--workers", "2") as server:
        phones, state, updates = uvloop.run(_evening(server, staff, members))
    gc.enable()
    played = [player for phone in phones for player in phone.played]
    times = [each for player in played for each in player.times]
    waits = [wait for phone in phones for wait in _waits(phone)]
    work = f"An arena of {PLAYERS} for {MINUTES} min, {len(played) // 2:,} games"
    yield within(f"{work}: median from a game's end to the next", statistics.median(waits), 5)
    yield Row("… its p99 and longest", f"{percentile(waits, 99):.1f} s, {max(waits):.1f} s")
    yield within(f"… p99 of {len(times):,} moves", percentile(times, 99), 0.05)
    yield Row("… their median and p90", f"{ms(percentile(times, 50))}, {ms(percentile(times, 90))}")
    listed = {each["userId"]: each["points"] for each in state["players"]}
    wrong = sum(listed[phone.member["id"]] != _points(phone) for phone in phones)
    yield Row("… standings that differ from the games", str(wrong), "", "0", not wrong)
    endings = Counter(player.game["status"] for player in played)
    paused = sum(each["withdrawn"] for each in state["players"])
    yield Row("… players paused, games cancelled", f"{paused}, {endings['cancelled'] // 2}")
    yield Row("… fewest updates that a page got", str(updates))
