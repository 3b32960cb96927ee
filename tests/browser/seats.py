"""Playing a game's page as a person would."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests import boards
from tests.browser.conftest import csrf_token
from tests.countdowns import countdowns_held, end_countdown
from tests.live.clients import run_out
from tests.processes import eventually

# What is drawn where, read from the gems' own places on the screen.
DRAWN = """() => {
    const box = document.querySelector("#board").getBoundingClientRect();
    const rows = Array.from({length: 8}, () => Array(8).fill(""));
    for (const gem of document.querySelectorAll("#board .gem")) {
        const at = gem.getBoundingClientRect();
        const cell = (middle, start) => Math.floor((middle - start) / box.width * 8);
        const row = rows[cell(at.top + at.height / 2, box.top)];
        if (!row) return "a gem is above the board";
        row[cell(at.left + at.width / 2, box.left)] += gem.dataset.gem;
    }
    return rows.map((row) => row.join(" "));
}"""

ADDING_AN_HOUR = """
game, hour = Match.objects.get(pk="{}"), timedelta(hours=1)
with transaction.atomic():
    Match.objects.filter(pk=game.pk).update(due_at=F("due_at") + hour, version=F("version") + 1)
    game.seats.update(ends_at=F("ends_at") + hour)
"""


def centre(board, position):
    box = board.bounding_box()
    cell = box["width"] / 8
    return box["x"] + (position[1] + 0.5) * cell, box["y"] + (position[0] + 0.5) * cell


class Seat:
    def __init__(self, page):
        self.page = page
        expect(page.locator("#board .gem")).to_have_count(64)
        self.id = page.url.rpartition("/")[2]
        self.path = f"/api/neo-crush/games/{self.id}"

    @property
    def game(self):
        return self.page.request.get(self.path).json()

    @property
    def you(self):
        return self.game["you"]

    def centre(self, position):
        return centre(self.page.locator("#board"), position)

    def drag(self, source, target):
        self.page.mouse.move(*self.centre(source))
        self.page.mouse.down()
        self.page.mouse.move(*self.centre(target), steps=3)
        self.page.mouse.up()

    def click_twice(self, source, target):
        for position in (source, target):
            self.page.mouse.click(*self.centre(position))

    def tap_twice(self, source, target):
        for position in (source, target):
            self.page.touchscreen.tap(*self.centre(position))

    def swipe(self, source, target):
        touch = self.page.context.new_cdp_session(self.page)
        for kind, positions in [("Start", [source]), ("Move", [target]), ("End", [])]:
            points = [dict(zip("xy", self.centre(at), strict=True)) for at in positions]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def type(self, source, target):
        keys = (
            ["ArrowUp"] * 7
            + ["ArrowLeft"] * 7
            + ["ArrowDown"] * source[0]
            + ["ArrowRight"] * source[1]
        )
        for key in [*keys, "Space", "ArrowDown" if target[0] > source[0] else "ArrowRight"]:
            self.page.keyboard.press(key)

    def swap(self, how, find=boards.legal_swap):
        before = self.you
        swap = find(before["board"])
        how(self, swap["from"], swap["to"])
        return self.at_rest(before["seq"] + 1)

    def send(self, you):
        """Make a swap through the API, with no wait for the page."""
        swap = {"seq": you["seq"] + 1, **boards.legal_swap(you["board"])}
        proof = {"X-CSRFToken": csrf_token(self.page)}
        assert self.page.request.post(f"{self.path}/moves", data=swap, headers=proof).ok

    def follow(self, swaps):
        for pair in swaps:
            self.swap(Seat.click_twice, lambda _, pair=pair: boards.written(pair))

    def run_out(self, server):
        run_out(server, self.id)

    def add_an_hour(self, server):
        """For a game of so many moves that a slow computer would lose it on time."""
        server.site.shell.run(ADDING_AN_HOUR.format(self.id))

    def at_rest(self, seq):
        """Wait for the animation, and check that the page agrees with the server."""
        you = eventually(lambda: (you := self.you)["seq"] >= seq and you)
        assert you["seq"] == seq
        expect(self.page.locator("#score")).to_have_text(f"{you['score']:,}")
        assert eventually(lambda: self.page.evaluate(DRAWN) == you["board"])
        # Last, since the board is also still before the server's answer has reached the page.
        expect(self.page.locator("#board").get_by_role("grid")).to_have_attribute(
            "aria-busy", "false"
        )
        return you["score"]


def start(page, button, at="/neo-crush"):
    page.goto(at)
    page.get_by_role("button", name=button).click()
    return Seat(page)


def practise(page):
    return start(page, "Play solo")


@contextmanager
def counting_down(page, server):
    """Expect the block to bring this page to a countdown, and then end it."""
    with countdowns_held(server):
        yield
        expect(page.get_by_text("Get ready")).to_be_visible()
    end_countdown(server, page.url.rpartition("/")[2])


def expect_verdict(page, text):
    expect(page.locator("#result-title")).to_have_text(text)
