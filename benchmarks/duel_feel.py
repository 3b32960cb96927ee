"""Frame times in Chromium through a duel with the hard bot, while both boards and attacks move."""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from rich.console import Console

from benchmarks.feel import DESKTOP, PHONE
from tests import boards
from tests.browser.seats import start
from tests.processes import CHROMIUM, Site

MOVES = 20
RECORDER = """() => {
    let last = 0;
    window.times = [];
    const onFrame = (now) => {
        if (last) times.push(now - last);
        last = now;
        requestAnimationFrame(onFrame);
    };
    requestAnimationFrame(onFrame);
}"""


def frame_times(browser: Browser, port: int, device: dict[str, object]) -> list[float]:
    page = browser.new_page(base_url=f"http://127.0.0.1:{port}", **device)
    seat = start(page, "Duel the hard bot")
    page.evaluate(RECORDER)
    for _ in range(MOVES):
        if (game := seat.game)["status"] == "active":
            seat.click_twice(*boards.written(boards.best_swap(game["you"])).values())
            page.wait_for_timeout(1500)
            page.wait_for_selector("#board [role=grid][aria-busy=false]")
    times: list[float] = page.evaluate("times")
    page.close()
    return times


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Site.with_database(Path(folder), CROSSHOC_RATE_LIMITS="off") as site,
        site.serve() as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        for name, device in {"Desktop": DESKTOP, "Phone": PHONE}.items():
            times = frame_times(browser, server.port, device)
            smooth, p95 = (
                statistics.mean(t <= 20 for t in times),
                statistics.quantiles(times, n=20)[-1],
            )
            median = statistics.median(times)
            Console().print(
                f"{name}: {smooth:.1%} of frames within 20 ms; median {median:.0f}, p95 {p95:.0f}"
            )


if __name__ == "__main__":
    main()
