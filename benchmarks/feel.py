"""How a game feels in Chromium: frame times, the answer to a touch, and play over a slow line."""

import asyncio
import statistics
import tempfile
import threading
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from rich.console import Console
from rich.table import Table

from tests import boards
from tests.browser.seats import Seat, start
from tests.processes import CHROMIUM, Site, free_port

MOVES = 40
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 360, "height": 740}, "device_scale_factor": 2}

# A touch is answered in the first frame after it. A wait is the board standing still between the
# end of the swap's slide and the first gem to be cleared.
RECORDER = """() => {
    const figures = (window.figures = {frames: [], touches: [], waits: []});
    const grid = document.querySelector("[role=grid]");
    let [last, swappedAt] = [0, 0];
    const onFrame = (now) => {
        if (grid.ariaBusy === "true" && last) figures.frames.push(now - last);
        last = now;
        requestAnimationFrame(onFrame);
    };
    requestAnimationFrame(onFrame);
    grid.addEventListener("pointerdown", ({timeStamp}) => {
        if (grid.ariaBusy === "true") swappedAt = timeStamp;
        requestAnimationFrame(() => figures.touches.push(performance.now() - timeStamp));
    });
    new MutationObserver(() => {
        if (swappedAt) figures.waits.push(Math.max(performance.now() - swappedAt - 160, 0));
        swappedAt = 0;
    }).observe(document.querySelector(".effects"), {childList: true});
}"""


def slow_line(to_port: int, round_trip_ms: int) -> int:
    """Start a proxy on loopback that delays everything in both directions, and return its port."""

    async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        later = asyncio.get_running_loop().call_later
        while data := await reader.read(2**16):
            later(round_trip_ms / 2000, writer.write, data)
        later(round_trip_ms / 2000, writer.close)

    async def join(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", to_port)
        both = carry(reader, far_writer), carry(far_reader, writer)
        await asyncio.gather(*both, return_exceptions=True)

    port, loop = free_port(), asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    asyncio.run_coroutine_threadsafe(asyncio.start_server(join, "127.0.0.1", port), loop).result()
    return port


def play(browser: Browser, port: int, device: dict[str, object]) -> list[str]:
    page = browser.new_page(base_url=f"http://127.0.0.1:{port}", **device)
    seat = start(page, "Play freely")
    page.evaluate(RECORDER)
    for _ in range(MOVES):
        Seat.click_twice(seat, *boards.written(boards.best_swap(seat.you)).values())
        page.wait_for_timeout(1500)
        page.wait_for_selector("[role=grid][aria-busy=false]")
    figures = page.evaluate("figures")
    page.close()
    smooth = statistics.mean(frame <= 20 for frame in figures["frames"])
    return [f"{smooth:.1%}", *(_spread(figures[name]) for name in ("frames", "touches", "waits"))]


def _spread(values: list[float]) -> str:
    return f"{statistics.median(values):.0f}, {statistics.quantiles(values, n=20)[-1]:.0f}"


def main() -> None:
    table = Table("Median, p95 in ms", "Frames within 20 ms", "Frame", "Touch to frame", "Wait")
    with (
        tempfile.TemporaryDirectory() as folder,
        Site.with_database(Path(folder), CROSSHOC_RATE_LIMITS="off") as site,
        site.serve() as server,
    ):
        delayed = slow_line(server.port, round_trip_ms=150)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM)
            table.add_row("Desktop", *play(browser, server.port, DESKTOP))
            table.add_row("Phone", *play(browser, server.port, PHONE))
            table.add_row("Phone, 150 ms added", *play(browser, delayed, PHONE))
    Console(width=120).print(table)


if __name__ == "__main__":
    main()
