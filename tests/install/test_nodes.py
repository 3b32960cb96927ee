"""Two nodes behind Caddy that share only PostgreSQL (through PgBouncer), Redis and a bucket.

They have the real settings, and each has a data folder of its own. The proxy has none.
"""

import json
import re
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from io import BytesIO
from itertools import cycle
from types import SimpleNamespace
from uuid import uuid4

import psycopg
import pytest
from PIL import Image
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from benchmarks.scale.services import Redis
from tests import PASSWORD, boards
from tests.databases import own_database
from tests.factories import picture_file
from tests.install.compose import caddy, post
from tests.live.clients import Socket
from tests.object_store import object_store
from tests.pooler import FORGETFUL, Pooler
from tests.processes import Site, eventually, free_port

pytestmark = [pytest.mark.soak, pytest.mark.needs_services, pytest.mark.timeout(1200)]

PLAYERS, VISITORS, GAME_SECONDS, SWAP_EVERY_SECONDS = 12, 4, 30, 0.4
API = "/api/neo-crush"


class Node:
    def __init__(self, folder, settings):
        folder.mkdir()
        self.site, self.port = Site(folder, settings), free_port()

    def start(self):
        self.server = self.site.start("--workers", "2", port=self.port)

    def stop(self):
        self.server.stop()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, url = tmp_path_factory.mktemp("nodes"), f"https://localhost:{free_port()}"
    with ExitStack() as running:
        database = running.enter_context(own_database())
        pooler = running.enter_context(Pooler(database["DATABASE_URL"], **FORGETFUL))
        (redis := Redis()).start()
        running.callback(redis.stop)
        settings = running.enter_context(object_store(folder / "s3")).new_bucket().environment
        settings |= {"DATABASE_URL": pooler.url(), "REDIS_URL": redis.url}
        settings |= {"CROSSHOC_SITE_URL": url, "CROSSHOC_SECRET_KEY": uuid4().hex * 2}
        settings |= {"CROSSHOC_RATE_LIMITS": "off"}
        nodes = [Node(folder / name, settings) for name in ("one", "other")]
        # Together, on an empty database.
        for node in nodes:
            node.start()
            running.callback(node.stop)
        for node in nodes:
            node.server.wait_until_ready()

        def proxy(pages=nodes, sockets=nodes):
            pages, sockets = ([node.port for node in some] for some in (pages, sockets))
            return caddy(folder, url, pages=pages, sockets=sockets)

        yield SimpleNamespace(nodes=nodes, proxy=proxy)
    for log in folder.glob("*/*.log"):
        assert "Traceback" not in log.read_text(), log.read_text()


class Member:
    def __init__(self, proxy, browser):
        self.proxy, self.browser, self.name = proxy, browser, f"m{uuid4().hex[:8]}"
        account = {"username": self.name, "email": f"{self.name}@example.org", "password": PASSWORD}
        answer = browser.post("/api/auth/register", json=account).raise_for_status().json()
        self.id, self._token = answer["user"]["id"], {"Authorization": f"Bearer {answer['token']}"}
        post(browser, "/accounts/login/", login=self.name, password=PASSWORD)
        self.answered, self.restarts_met = {}, 0

    def call(self, method, path, body=None):
        answer = self.browser.request(method, API + path, json=body, headers=self._token)
        return answer.raise_for_status().json()

    @contextmanager
    def socket(self, game_id):
        """Signed in by the session's cookie, as in a browser."""
        address = f"{self.proxy.url.replace('https', 'wss')}/ws/neo-crush/games/{game_id}"
        cookie = {"Cookie": f"sessionid={self.browser.cookies['sessionid']}"}
        options = {"ssl": self.proxy.trust, "proxy": None, "open_timeout": 60}
        with connect(address, origin=self.proxy.url, additional_headers=cookie, **options) as line:
            yield Socket(line)

    def compete(self, path):
        while (arena := self.call("GET", path))["status"] == "active":
            # Whoever has made no move in a game is paused, and would be waited for in vain.
            assert not any(each["withdrawn"] for each in arena["players"]), arena
            if (game_id := arena["you"]["gameId"]) and game_id not in self.answered:
                self.browser.get(f"/neo-crush/games/{game_id}").raise_for_status()
                self._play(game_id, self.answered.setdefault(game_id, []))
            self.browser.get(arena["url"]).raise_for_status()
            time.sleep(1)

    def is_playing_after(self, games):
        return any(list(self.answered.values())[games:])

    def check_replays(self):
        """Return the number of swaps. Those stored are those acknowledged, and no game is void."""
        for game_id, answered in self.answered.items():
            assert self.call("GET", f"/games/{game_id}")["status"] == "completed"
            moves = self.call("GET", f"/games/{game_id}/replay")["moves"]
            own = [
                {k: m[k] for k in ("seq", "from", "to")} for m in moves if m["userId"] == self.id
            ]
            assert own == answered != []
        return sum(map(len, self.answered.values()))

    def _play(self, game_id, answered):
        """As a page does, it reconnects, and sends again a swap that had no answer."""
        self._pending = None
        while True:
            try:
                with self.socket(game_id) as socket:
                    return self._swap_to_the_end(socket, answered)
            except ConnectionClosed as closed:
                code = closed.rcvd and closed.rcvd.code
            assert code == 1012
            self.restarts_met += 1

    def _swap_to_the_end(self, socket, answered):
        while socket.game["status"] == "waiting":
            socket.next("state")
        you = socket.game["you"]
        while self._pending or socket.game["status"] == "active":
            swap = {"seq": you["seq"] + 1, **boards.legal_swap(you["board"])}
            self._pending = self._pending or swap
            socket.send({"type": "swap", **self._pending})
            while (you := json.loads(socket.connection.recv(60)))["type"] not in ("move", "error"):
                pass
            if you["type"] == "error":
                assert you["code"] == "not_playing", you
                return
            answered.append(self._pending)
            self._pending = None
            time.sleep(SWAP_EVERY_SECONDS)


def files_of(page):
    return sorted(set(re.findall(r'"(/(?:static|media)/[^"# ]+)"', page.raise_for_status().text)))


def test_a_member_signs_in_and_uploads_on_one_node_and_plays_and_looks_on_the_other(cluster):
    one, other = cluster.nodes
    with cluster.proxy(pages=[one], sockets=[other]) as proxy, proxy.visitor() as browser:
        member, picture = Member(proxy, browser), {"picture": ("a.jpg", picture_file())}
        post(browser, "/accounts/profile/", picture, username=member.name)
        files = files_of(browser.get("/accounts/profile/"))
        game_id = member.call("POST", "/games", {"gameType": "quick_play"})["id"]
        with member.socket(game_id) as socket:
            score = socket.swap()["score"]
            # What one node does is heard on the other.
            member.call("POST", f"/games/{game_id}/leave")
            assert socket.next("finished")["game"]["players"][0]["score"] >= score > 0
    with cluster.proxy(pages=[other]) as proxy, proxy.visitor() as later:
        later.cookies = browser.cookies
        assert files_of(later.get("/accounts/profile/")) == files
        answers = {path: later.get(path).raise_for_status() for path in files}
    pictures = [answers[path].content for path in files if path.startswith("/media/")]
    assert {Image.open(BytesIO(each)).format for each in pictures} == {"WEBP"}
    assert not [path for node in cluster.nodes for path in node.site.data.rglob("uploads/**/*.*")]


def visit(member, is_over):
    """Loads pages and sends forms with hardly a pause, so that some meet each restart."""
    browser, statuses, notes = member.browser, Counter(), []
    paths = cycle(["/", "/neo-crush", *files_of(browser.get("/"))[:2]])
    while not is_over.wait(0.05):
        statuses["GET", browser.get(next(paths), follow_redirects=True).status_code] += 1
        notes.append(uuid4().hex)
        form = {"topic": "idea", "message": notes[-1]}
        form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
        statuses["POST", browser.post("/feedback", data=form).status_code] += 1
    return statuses, notes


def wait_for_a_new_round(players, evenings):
    """Until all have moved in another game. A player's failure ends the wait."""
    before = {player: len(player.answered) for player in players}

    def has_begun():
        for evening in filter(Future.done, evenings):
            evening.result()
        return all(player.is_playing_after(games) for player, games in before.items())

    eventually(has_begun, 300)


def restart_mid_game(node, players, evenings):
    """Return how many players reconnected. Caddy may give a round's six games all to one node."""
    before = sum(player.restarts_met for player in players)
    for _ in range(3):
        wait_for_a_new_round(players, evenings)
        node.stop()
        node.start()
        node.server.wait_until_ready()
        if met := sum(player.restarts_met for player in players) - before:
            return met
    return 0


def sql(cluster, query):
    with psycopg.connect(cluster.nodes[0].site.environment["DATABASE_URL"]) as connection:
        return connection.execute(query).fetchall()


def end_the_arena(cluster):
    sql(cluster, "UPDATE tournaments_arena SET ends_at = now() RETURNING ends_at")


def test_nodes_restart_in_turn_during_an_arena_and_no_move_is_lost_and_no_page_fails(cluster):
    is_over = threading.Event()
    with cluster.proxy() as proxy, ExitStack() as stack:
        host, *members = (
            Member(proxy, stack.enter_context(proxy.visitor()))
            for _ in range(1 + PLAYERS + VISITORS)
        )
        players, visitors = members[:PLAYERS], members[PLAYERS:]
        sql(cluster, f"UPDATE accounts_user SET is_staff = true WHERE id = {host.id} RETURNING id")
        wish = {"name": "Open", "format": "arena", "minutes": 60, "timeLimit": GAME_SECONDS}
        path = f"/tournaments/{host.call('POST', '/tournaments', wish)['id']}"
        for player in players:
            player.call("POST", f"{path}/join")
        host.call("POST", f"{path}/start")
        threads = stack.enter_context(ThreadPoolExecutor(len(members)))
        stack.callback(is_over.set)
        stack.callback(end_the_arena, cluster)
        visits = [threads.submit(visit, visitor, is_over) for visitor in visitors]
        evenings = [threads.submit(player.compete, path) for player in players]
        reconnections = [restart_mid_game(node, players, evenings) for node in cluster.nodes]
        wait_for_a_new_round(players, evenings)
        end_the_arena(cluster)
        for evening in evenings:
            evening.result()
        is_over.set()
        arena = host.call("GET", path)
        moves = sum(player.check_replays() for player in players)

    statuses, notes = zip(*(visit.result() for visit in visits), strict=True)
    statuses, notes = sum(statuses, Counter()), [note for some in notes for note in some]
    figures = {"games": len(arena["pairings"]), "moves": moves, "reconnections": reconnections}
    print(figures, statuses)  # noqa: T201
    assert statuses.keys() == {("GET", 200), ("POST", 302)}
    assert sorted(notes) == sorted(
        text for [text] in sql(cluster, "SELECT text FROM support_message")
    )
    assert arena["status"] == "completed"
    assert not any(each["withdrawn"] for each in arena["players"])
    assert sum(len(player.answered) for player in players) == 2 * len(arena["pairings"])
    assert all(reconnections)
    assert sql(cluster, "SELECT * FROM live_outage") == []
