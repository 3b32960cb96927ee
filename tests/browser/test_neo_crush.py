import pytest
from playwright.sync_api import expect

from tests import boards
from tests.browser.conftest import PHONE, become_member, sign_up
from tests.servers import eventually

# What is drawn where, read from the gems' own places on the screen.
DRAWN = """() => {
    const box = document.querySelector("#board").getBoundingClientRect();
    const rows = Array.from({length: 8}, () => Array(8).fill(""));
    for (const gem of document.querySelectorAll(".gem")) {
        const at = gem.getBoundingClientRect();
        const cell = (middle, start) => Math.floor((middle - start) / box.width * 8);
        const row = rows[cell(at.top + at.height / 2, box.top)];
        row[cell(at.left + at.width / 2, box.left)] += gem.dataset.gem;
    }
    return rows.map((row) => row.join(" "));
}"""


class Seat:
    def __init__(self, page):
        self.page = page
        self.path = f"/api/neo-crush/games/{page.url.rpartition('/')[2]}"
        expect(page.locator(".gem")).to_have_count(64)

    @property
    def you(self):
        return self.page.request.get(self.path).json()["you"]

    def centre(self, position):
        box = self.page.get_by_role("gridcell").nth(position[0] * 8 + position[1]).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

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

    def at_rest(self, seq):
        """Wait for the animation, and check that the page agrees with the server."""
        eventually(lambda: self.you["seq"] >= seq)
        expect(self.page.get_by_role("grid")).to_have_attribute("aria-busy", "false")
        you = self.you
        assert you["seq"] == seq
        expect(self.page.locator("#score")).to_have_text(f"{you['score']:,}")
        assert eventually(lambda: self.page.evaluate(DRAWN) == you["board"])
        return you["score"]


def practise(page):
    become_member(page)
    page.goto("/neo-crush")
    page.get_by_role("button", name="Play solo").click()
    expect(page.get_by_text("Get ready")).to_be_visible()
    return Seat(page)


def test_two_people_play_a_battle_and_see_each_others_scores_move(new_page):
    host, guest = new_page(), new_page(PHONE)
    host_name = become_member(host)
    host.goto("/neo-crush")
    # Shorter than the page offers, so that the test can see the clock run out.
    host.locator("form:has(#battle) [name=seconds]:checked").evaluate("input => input.value = 25")
    host.get_by_role("button", name="Open a room").click()
    expect(host.locator("#room-status")).to_contain_text("1 of 4 seats")

    guest.goto(host.get_by_label("Link to this battle").input_value())
    guest.get_by_role("button", name="Sign in to join").tap()
    guest.get_by_role("link", name="Create an account", exact=True).tap()
    guest_name = sign_up(guest)
    guest.get_by_role("button", name="Join the battle").tap()
    host.get_by_role("button", name="Start the battle").click()
    expect(guest.get_by_text("Get ready")).to_be_visible()
    mine, theirs = Seat(host), Seat(guest)

    def shown(page, name):
        return page.locator("#standings li", has_text=name).locator(".points")

    expect(shown(guest, host_name)).to_have_text(f"{mine.swap(Seat.drag):,}")
    expect(shown(host, guest_name)).to_have_text(f"{theirs.swap(Seat.swipe):,}")
    expect(shown(host, guest_name)).to_have_text(f"{theirs.swap(Seat.tap_twice):,}")

    expect(guest.locator("#result-title")).to_have_text("You win!", timeout=60_000)
    expect(host.locator("#result-title")).to_have_text("You came 2nd")
    host.get_by_role("link", name="Leaderboard").click()
    expect(host.locator("#leaderboard")).to_contain_text(guest_name)


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_practice_by_mouse_and_keyboard_through_a_miss_a_reload_and_a_pause(new_page, motion):
    page = new_page(reduced_motion=motion)
    seat = practise(page)
    score = 0
    for how in (Seat.type, Seat.click_twice, Seat.drag):
        assert score < (score := seat.swap(how))
    assert seat.swap(Seat.drag, boards.miss) == score

    page.reload()
    assert Seat(page).swap(Seat.drag) > score
    page.get_by_label("Pause").click()
    expect(page.locator(".gem")).to_have_count(0)
    page.get_by_role("button", name="Resume").click()
    Seat(page).swap(Seat.drag)

    page.get_by_role("button", name="Leave game").click()
    page.get_by_role("button", name="Resign").click()
    expect(page.locator("#result-title")).to_have_text("You resigned")
    page.reload()
    page.get_by_role("button", name="Play again").click()
    expect(page.get_by_text("Get ready")).to_be_visible()


def test_a_swap_whose_answer_is_lost_with_the_connection_counts_once(page):
    dropped = []

    def relay(browser_side):
        server_side = browser_side.connect_to_server()

        def from_server(message):
            if '"type": "move"' in message and not dropped:
                dropped.append(message)
                browser_side.close()
            else:
                browser_side.send(message)

        server_side.on_message(from_server)

    page.route_web_socket("**/ws/**", relay)
    seat = practise(page)
    assert seat.swap(Seat.drag) > 0
    assert len(dropped) == 1
    expect(page.locator("#connection")).to_have_text("Live")
    seat.swap(Seat.drag)


def test_a_second_tab_follows_the_first(page):
    seat = practise(page)
    tab = page.context.new_page()
    tab.goto(page.url)
    other = Seat(tab)
    expect(tab.locator("#score")).to_have_text(f"{seat.swap(Seat.drag):,}")
    other.swap(Seat.drag)


@pytest.mark.parametrize("size", [(360, 640), (640, 360)])
def test_the_board_fits_a_small_phone_either_way(new_page, size):
    page = new_page(PHONE)
    practise(page)
    page.set_viewport_size({"width": size[0], "height": size[1]})
    expect(page.locator("#board")).to_be_in_viewport(ratio=1)
