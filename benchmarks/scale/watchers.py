"""Watches a game on many sockets until a line of input, and prints the fewest broadcasts heard."""

import asyncio
import sys

import uvloop

from benchmarks.scale import sockets


async def watch(port: str, game_id: str, count: str) -> None:
    clients = await sockets.connect_all(int(port), [(game_id, "")] * int(count))
    sys.stdout.write("ready\n")
    sys.stdout.flush()
    await asyncio.to_thread(sys.stdin.readline)
    sys.stdout.write(str(min((client.broadcasts for client in clients), default=0)))


if __name__ == "__main__":
    uvloop.run(watch(*sys.argv[1:]))
