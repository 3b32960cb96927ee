"""A site of one server, which restarts behind the shipped proxy."""

import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.install.compose import caddy
from tests.live.clients import Program
from tests.processes import eventually, free_port
from tests.servers import new_site

pytestmark = pytest.mark.slow


def test_requests_with_a_body_wait_out_a_restart_and_are_done_once(tmp_path):
    url, port, is_over, answers = (
        f"https://localhost:{free_port()}",
        free_port(),
        threading.Event(),
        [],
    )

    def keep_starting_games(headers):
        while not is_over.wait(0.02):
            wish = {"json": {"gameType": "quick_play"}, "headers": headers}
            answers.append(browser.post("/api/neo-crush/games", **wish).status_code)

    def wait_for_more():
        enough = len(answers) + 3
        eventually(lambda: len(answers) >= enough or sending.done(), 60)

    with (
        new_site(tmp_path, CROSSHOC_SITE_URL=url, CROSSHOC_RATE_LIMITS="off") as site,
        caddy(tmp_path, url, pages=[port], sockets=[port]) as proxy,
        proxy.visitor() as browser,
        ThreadPoolExecutor(1) as thread,
    ):
        try:
            with site.serve("--no-tasks", port=port) as first:
                sending = thread.submit(keep_starting_games, Program(first).headers)
                wait_for_more()
            with site.serve("--no-tasks", port=port):
                wait_for_more()
                is_over.set()
                sending.result()
        finally:
            is_over.set()
        assert set(answers) == {201}
        assert site.shell.run("answer = Match.objects.count()") == len(answers)


@pytest.mark.parametrize(("method", "status", "tries"), [("GET", 200, 2), ("POST", 502, 1)])
def test_only_a_read_is_sent_again_when_a_server_dies_over_it(tmp_path, method, status, tries):
    arrived = []

    class DiesOnce(BaseHTTPRequestHandler):
        def answer(self):
            if self.path != "/readyz":
                arrived.append(self.command)
            if self.path == "/readyz" or len(arrived) > 1:
                self.send_response_only(200)
                self.end_headers()

        do_GET = do_POST = answer  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), DiesOnce) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        url, ports = f"https://localhost:{free_port()}", [server.server_port]
        with caddy(tmp_path, url, pages=ports, sockets=ports) as proxy, proxy.visitor() as browser:
            answer = browser.request(method, "/cart")
        server.shutdown()
    assert (answer.status_code, len(arrived)) == (status, tries)
