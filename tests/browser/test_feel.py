"""What the board does while an answer is on its way. Answers are held back, never timed."""

import json

import pytest
from playwright.sync_api import expect

from neocrush.engine.board import parse_board
from neocrush.engine.runs import legal_swaps
from tests import boards
from tests.browser.seats import DRAWN, Seat, practise, start
from tests.processes import eventually

pytestmark = pytest.mark.slow


class Line:
    """Stands between a page and its game's socket."""

    def __init__(self, page):
        self.is_holding, self.held, self.swaps = False, [], []
        page.route_web_socket("**/ws/neo-crush/games/*", self._connect)

    def _connect(self, browser_side):
        self._browser, server_side = browser_side, browser_side.connect_to_server()

        def from_browser(text):
            if (message := json.loads(text))["type"] == "swap":
                self.swaps.append(message["seq"])
            server_side.send(text)

        browser_side.on_message(from_browser)
        server_side.on_message(self._from_server)

    def _from_server(self, text):
        (self.held.append if self.is_holding else self._browser.send)(text)

    def release(self):
        self.is_holding = False
        while self.held:
            self._browser.send(self.held.pop(0))


def held_swap(seat, line):
    """Make a swap whose answer is held. Return the boards before and after, and the answer."""
    before, line.is_holding = seat.you, True
    seat.click_twice(*boards.legal_swap(before["board"]).values())

    def answer():
        seat.page.evaluate("0")
        # A slow swap is sent again, so the last one's second answer may be among them.
        moves = (m for m in map(json.loads, line.held) if m["type"] == "move")
        return next((move for move in moves if move["seq"] > before["seq"]), None)

    return before["board"], eventually(answer)


def test_gems_slide_before_the_answer_and_a_swap_of_gems_that_moved_is_never_sent(page):
    line = Line(page)
    seat = start(page, "Play freely")
    before, move = held_swap(seat, line)
    assert eventually(lambda: page.evaluate(DRAWN) != before)

    row, column = move["steps"][0]["cleared"][0]
    seat.click_twice([row, column], [row, column - 1 if column else 1])
    expect(page.locator(".queued")).to_have_count(2)
    line.release()
    seat.at_rest(1)
    assert set(line.swaps) == {1}


def test_a_swap_made_during_a_cascade_is_played_after_it(page):
    line = Line(page)
    seat = start(page, "Play freely")
    for _ in range(10):
        before, move = held_swap(seat, line)
        touched = {column for step in move["steps"] for _, column in step["cleared"]}
        touched |= {cell[1] for cell in boards.legal_swap(before).values()}
        clear_of_it = [
            pair
            for pair in legal_swaps(parse_board(before))
            if all(abs(cell % 8 - column) > 2 for cell in pair for column in touched)
        ]
        if clear_of_it and not move["reshuffled"]:
            break
        line.release()
        seat.at_rest(move["seq"])
    else:
        pytest.fail("No cascade left a swap clear of it; the seed needs to be another.")
    seat.click_twice(*boards.written(clear_of_it[0]).values())
    line.release()
    assert seat.at_rest(move["seq"] + 1) > move["score"]


def test_a_tab_that_slept_comes_back_to_the_right_board_and_clock(page, server):
    line = Line(page)
    seat = practise(page)
    line.is_holding = True
    awake = page.context.new_page()
    awake.goto(page.url)
    Seat(awake).swap(Seat.drag)
    server.site.shell.run(
        f"Match.objects.get(pk='{seat.id}').seats.update(ends_at=timezone.now() + timedelta(0, 50))"
    )
    line.is_holding, line.held = False, []
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    seat.at_rest(1)
    expect(page.locator("#time-left")).to_contain_text("0:")
