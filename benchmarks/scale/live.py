"""Live play on one server process: throughput, latency, watchers and memory."""

import asyncio
import gc
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import httpx
import uvloop

from benchmarks.scale import sockets
from benchmarks.scale.results import Row, at_most, ms, percentile
from benchmarks.scale.services import Services, cpu_seconds, fill, resident_bytes
from tests.processes import Server, Site, eventually, free_port, is_listening

Seats = list[tuple[str, str]]
INTERVAL, LONG_GAME, LONGEST_DUEL = 1.5, 1800, 300
# Half a minute has none of a server's rare pauses, or far more than its share of one. But in longer
# duels, knockouts would thin the crowd.
BATTLE_SECONDS, SHORT_SECONDS = 120, 30
STORED_MOVES = 20_000_000
TEXTBOOK = """
import django, sys, uvicorn
django.setup()
from benchmarks.scale.textbook_sockets import application
uvicorn.run(application, port=int(sys.argv[1]), ws="websockets-sansio",
            ws_per_message_deflate=False, lifespan="off", log_level="critical")
"""


def _site(services: Services) -> Site:
    return services.site("live", "credentials", 1)


def _battles(site: Site, players: int, size: int) -> Seats:
    return list(json.loads(fill(site, "battles", players, size, LONG_GAME)))


def _duels(site: Site, players: int) -> Seats:
    return list(json.loads(fill(site, "battles", players, 2, LONGEST_DUEL, "duel")))


def _close(clients: list[sockets.Client]) -> None:
    for client in clients:
        client.transport.abort()


@contextmanager
def _textbook_server(site: Site) -> Iterator[int]:
    port = free_port()
    with subprocess.Popen(
        [sys.executable, "-c", TEXTBOOK, str(port)], env=site.environment
    ) as process:
        try:
            eventually(lambda: is_listening(port))
            yield port
        finally:
            process.kill()


async def _most_moves(port: int, seats: Seats, seconds: float = 15) -> float:
    """The ceiling, which no schedule can find: each player swaps again as soon as answered."""
    players = await sockets.connect_all(port, seats)
    for player in players:
        player.never_rests = True
        player.swap_at(time.perf_counter())
    await asyncio.sleep(3)
    before = sum(len(player.times) for player in players)
    await asyncio.sleep(seconds)
    _close(players)
    return (sum(len(player.times) for player in players) - before) / seconds


def throughput(services: Services) -> Iterator[Row]:
    # Before the server starts, or it would be counting the games that an earlier run left.
    seats = _battles(site := _site(services), 200, 2)
    with site.serve() as server:
        own = uvloop.run(_most_moves(server.port, seats))
        duels = uvloop.run(_most_moves(server.port, _duels(site, 200)))
    with _textbook_server(site) as port:
        textbook = uvloop.run(_most_moves(port, _battles(site, 200, 2)))
    for work, rate in [
        ("Committed moves a second, 100 battles of two; against a textbook consumer", own),
        ("… 100 duels; against the same battles", duels),
    ]:
        measured = f"{rate:,.0f}, {rate / textbook:.1f}×"
        yield Row(work, measured, f"{textbook:,.0f}", "≥ 20×", rate >= 20 * textbook)


async def _seat_in_turn(servers: list[Server], seats: Seats) -> list[sockets.Client]:
    """With two servers, every game has a player on each."""
    shares = [
        await sockets.connect_all(server.port, seats[first :: len(servers)])
        for first, server in enumerate(servers)
    ]
    return [player for table in zip(*shares, strict=True) for player in table]


def _of_all(servers: list[Server], measure: Callable[[int], float]) -> float:
    return sum(measure(server.process.pid) for server in servers)


async def _crowd(servers: list[Server], seats: Seats, who: str, seconds: int) -> list[Row]:
    site = servers[0].site
    stored = int(fill(site, "stored_moves"))
    _close(await _seat_in_turn(servers, seats[:50]))
    empty = _of_all(servers, resident_bytes)
    players = await _seat_in_turn(servers, seats)
    # The client's own pauses would count as the server's.
    gc.disable()
    warming = await sockets.play(players, 4 * INTERVAL, 4 * INTERVAL)
    cpu = _of_all(servers, cpu_seconds)
    sent = await sockets.play(players, INTERVAL, seconds)
    gc.enable()
    cpu = (_of_all(servers, cpu_seconds) - cpu) / sent
    each = (_of_all(servers, resident_bytes) - empty) / len(players) / 1000
    times = [each for player in players for each in player.times[1:]]
    lost = max(sent - len(times), sent + warming - (int(fill(site, "stored_moves")) - stored))
    _close(players)
    median, p99 = percentile(times, 50), percentile(times, 99)
    measured = f"{ms(p99)} (median {ms(median)}, longest {ms(max(times))})"
    measured += f", {lost} of {sent:,} lost"
    work = f"p99 to the answer, {len(players):,} {who}"
    return [
        Row(work, measured, "", "≤ 50 ms, none lost", p99 <= 0.05 and not lost),
        Row("… the server's CPU for a move", f"{cpu * 1000:.2f} ms", "", "≤ 0.30 ms", cpu <= 3e-4),
        Row("… its memory for a playing socket", f"{each:.0f} KB", "", "≤ 100 KB", each <= 100),
    ]


def crowd(services: Services) -> Iterator[Row]:
    site = _site(services)
    with site.serve() as server:
        seats = _battles(site, 2000, 2)
        yield from uvloop.run(_crowd([server], seats, "players in twos", BATTLE_SECONDS))
    with site.serve() as server:
        yield from uvloop.run(_crowd([server], _duels(site, 2000), "duellists", SHORT_SECONDS))
    with site.serve() as one, site.serve() as other:
        who = "players on two processes, each apart from their rival"
        rows = uvloop.run(_crowd([one, other], _battles(site, 2000, 2), who, SHORT_SECONDS))
    yield from (Row(row.work, row.measured) for row in rows[:2])


def history(services: Services) -> Iterator[Row]:
    site = services.site("history", "history", STORED_MOVES)
    with site.serve() as server:
        who = f"players beside {STORED_MOVES:,} stored moves"
        yield from uvloop.run(_crowd([server], _battles(site, 2000, 2), who, BATTLE_SECONDS))[:2]
    figures = json.loads(fill(site, "history_figures"))
    yield Row("… reading one old seat's 80 moves, p95", ms(percentile(figures["times"], 95)))
    yield Row("… the disk that a move takes, with its indexes", f"{figures['bytes']:.0f} bytes")


async def _watched(port: int, seats: Seats, watchers: int) -> float:
    players = await sockets.connect_all(port, seats)
    # In a process of their own, or reading for them would delay this one's clock.
    command = [
        sys.executable,
        "-m",
        "benchmarks.scale.watchers",
        str(port),
        seats[0][0],
        str(watchers),
    ]
    audience = await asyncio.create_subprocess_exec(
        *command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    await audience.stdout.readline()
    sent = await sockets.play(players, INTERVAL, 45)
    fewest = int((await audience.communicate(b"\n"))[0])
    _close(players)
    if watchers and fewest < sent // 2:
        raise RuntimeError(f"A watcher got {fewest} broadcasts for {sent} moves.")
    return percentile([each for player in players for each in player.times[1:]], 99)


def watchers(services: Services) -> Iterator[Row]:
    site = _site(services)
    with site.serve() as server:
        alone, watched = (
            uvloop.run(_watched(server.port, _battles(site, 8, 8), count)) for count in (0, 1000)
        )
    yield at_most("p99 of eight players with 1,000 watchers; against none", watched, alone, 2)


async def _keep_playing(server: Server, api: httpx.AsyncClient, token: str, until: float) -> int:
    wish, games = {"gameType": "multiplayer", "maxPlayers": 2, "timeLimit": 10, "bots": ["easy"]}, 0
    while time.monotonic() < until:
        created = await api.post(
            "/api/neo-crush/games", json=wish, headers={"Authorization": f"Bearer {token}"}
        )
        player = await sockets.connect(server.port, created.json()["id"], token)
        while not player.is_over:
            if player.board:
                player.swap_at(time.perf_counter())
            await asyncio.sleep(INTERVAL)
        _close([player])
        games += 1
    return games


async def _soak(server: Server, tokens: list[str], minutes: int) -> Row:
    until, sizes = time.monotonic() + 60 * minutes, []
    async with httpx.AsyncClient(
        base_url=server.url,
        trust_env=False,
        timeout=60,
        limits=httpx.Limits(max_keepalive_connections=0),
    ) as api:
        playing = asyncio.gather(*(_keep_playing(server, api, token, until) for token in tokens))
        for _ in range(4):
            await asyncio.sleep(15 * minutes)
            sizes.append(resident_bytes(server.process.pid) / 1e6)
        games = sum(await playing)
    work = f"Memory at each quarter of {minutes} minutes, over {games:,} games"
    return Row(
        work,
        ", ".join(f"{size:.0f}" for size in sizes) + " MB",
        "",
        "flat: within 3%",
        max(sizes) <= 1.03 * sizes[0],
    )


def soak(services: Services) -> Iterator[Row]:
    site = _site(services)
    with site.serve() as server:
        yield uvloop.run(_soak(server, json.loads(fill(site, "credentials", 30))["tokens"], 20))
