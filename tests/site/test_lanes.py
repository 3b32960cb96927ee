"""A crowd on Neo Crush's pages leaves the others their threads."""

import asyncio
import threading

import httpx

from crosshoc_site.server import lanes
from crosshoc_site.server.bridge import PAGE_THREADS, PageBridge
from tests.foundation.test_broadcast import run
from tests.processes import eventually


class Pages:
    """Neo Crush's are held until `go` is set."""

    def __init__(self):
        self.begun, self.go = [], threading.Event()
        line = httpx.ASGITransport(PageBridge(self))
        self.get = httpx.AsyncClient(transport=line, base_url="http://localhost").get

    def __call__(self, environ, start_response):
        self.begun.append(path := environ["PATH_INFO"])
        assert not path.startswith("/neo-crush/games") or self.go.wait(30)
        start_response("200 OK", [])
        return [b""]

    async def ask_for_games(self, count):
        asked = [asyncio.create_task(self.get(f"/neo-crush/games/{n}")) for n in range(count)]
        await asyncio.to_thread(eventually, lambda: self.begun)
        return asked


def test_the_shop_answers_while_a_crowd_goes_through_one_at_a_time(monkeypatch):
    monkeypatch.setattr(lanes, "LONGEST_TURN_SECONDS", 60)
    pages, games = Pages(), [f"/neo-crush/games/{n}" for n in range(3 * PAGE_THREADS)]

    async def visit():
        crowd = await pages.ask_for_games(len(games))
        await pages.get("/")
        pages.go.set()
        await asyncio.gather(*crowd)

    run(visit())
    assert pages.begun == [games[0], "/", *games[1:]]


def test_a_slow_page_does_not_hold_up_its_lane():
    pages = Pages()

    async def visit():
        [slow] = await pages.ask_for_games(1)
        await pages.get("/neo-crush/lobby")
        assert not slow.done()
        pages.go.set()
        await slow

    run(visit())
