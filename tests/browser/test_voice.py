import json

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import join, open_room
from tests.processes import eventually

pytestmark = pytest.mark.slow

WATCH_CONNECTIONS = """
    window.connections = [];
    window.RTCPeerConnection = class extends RTCPeerConnection {
        constructor(options) { super(options); connections.push(this); }
    };
"""
STATES = "connections.map((each) => each.connectionState).filter((state) => state != 'closed')"
HEARD = """async () => {
    const reports = await connections.at(-1).getStats();
    const sound = [...reports.values()].find((each) => each.type == "inbound-rtp");
    return {energy: sound?.totalAudioEnergy ?? 0, seconds: sound?.totalSamplesDuration ?? 0};
}"""


@pytest.fixture
def pair(person):
    pages = person(), person()
    for page in pages:
        page.add_init_script(WATCH_CONNECTIONS)
    return pages


def meet(host, guest):
    open_room(host, "Battle", 3)
    join(guest, host)
    for page in (host, guest):
        expect(page.locator("#connection")).to_have_text("Live")


def turn_on(page):
    page.get_by_role("button", name="Voice", exact=True).click()
    expect(page.get_by_text("They can learn your IP address")).to_be_visible()
    page.get_by_role("button", name="Talk to everyone").click()
    expect(page.get_by_role("button", name="Leave voice")).to_be_visible()


def hears_sound(page):
    """Counted in the sound's own seconds, of which the microphone beeps in each."""
    before = page.evaluate(HEARD)
    eventually(lambda: page.evaluate(HEARD)["seconds"] > before["seconds"] + 1.2)
    return page.evaluate(HEARD)["energy"] - before["energy"] > 1e-4


def assert_one_connection_with_sound(*pages):
    for page in pages:
        eventually(lambda page=page: page.evaluate(STATES) == ["connected"])
        assert eventually(lambda page=page: hears_sound(page))


def test_sound_arrives_once_both_turn_it_on_until_a_mute_or_a_block(pair):
    host, guest = pair
    meet(host, guest)
    turn_on(host)
    assert host.evaluate("connections") == guest.evaluate("connections") == []
    turn_on(guest)
    assert_one_connection_with_sound(host, guest)
    host.wait_for_function("() => document.querySelector('#standings .speaking')")

    guest.get_by_role("button", name="Mute your microphone").click()
    assert eventually(lambda: not hears_sound(host))

    guest.get_by_role("button", name="🔥").click()
    host.get_by_role("log").get_by_role("button", name=guest.name).click()
    host.get_by_role("button", name="Block").click()
    assert eventually(lambda: host.evaluate(STATES) == guest.evaluate(STATES) == [])


class Crossing:
    """Tells the second to join that the first has just joined too, and holds both their offers."""

    def __init__(self, host_id):
        self.host_id, self.offers, self.peers = host_id, [], []

    def relay(self, browser_side):
        server_side = browser_side.connect_to_server()
        browser_side.on_message(lambda text: self._from_page(server_side, text))
        server_side.on_message(lambda text: self._from_server(browser_side, text))

    def _from_page(self, server_side, text):
        if json.loads(text).get("signal") != "offer":
            server_side.send(text)
            return
        self.offers.append((server_side, text))
        for side, offer in self.offers if len(self.offers) == 2 else ():
            side.send(offer)

    def _from_server(self, browser_side, text):
        browser_side.send(text)
        if (message := json.loads(text)).get("signal") == "ready":
            self.peers.append(message["peer"])
            first = {"peer": self.peers[0], "userId": self.host_id, "name": "host"}
            if len(self.peers) == 2:
                browser_side.send(json.dumps({"type": "voice", "signal": "join"} | first))


def test_two_offers_at_once_end_in_one_connection(pair):
    host, guest = pair
    crossing = Crossing(host.request.get("/api/auth/me").json()["id"])
    for page in pair:
        page.route_web_socket("**/ws/neo-crush/**", crossing.relay)
    meet(host, guest)
    turn_on(host)
    eventually(lambda: host.wait_for_timeout(50) or crossing.peers)
    turn_on(guest)
    assert_one_connection_with_sound(host, guest)
    assert len(crossing.offers) == 2
