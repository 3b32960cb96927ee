"""The compose file's own commands, settings, proxy and pooler, run without containers."""

import itertools
import json
import os
import re
import signal
import subprocess
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
from websockets.sync.client import connect

from crosshoc_site.foundation.web.limits import FAILED_SIGN_INS
from tests import PASSWORD
from tests.factories import picture_file
from tests.install.compose import COMPOSE, OURS, SERVICES, caddy, pool_of, post, started
from tests.live.clients import Program, Socket
from tests.pooler import FORGETFUL, Pooler
from tests.processes import eventually, free_port
from tests.servers import Site, empty_site

pytestmark = pytest.mark.needs_services

SCRAPER = {"Authorization": "Bearer scraper"}
VISITORS = itertools.count(1)
INSIDE = SCRAPER | {"Host": "pages:8000"}


@contextmanager
def held_still(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def workers_of(server):
    listing = ["pgrep", "--parent", str(server.process.pid), "--full", "spawn_main"]
    return list(map(int, subprocess.check_output(listing).split()))


def metrics(server):
    return server.get("/metrics", headers=INSIDE).text


def start_service(name, site, pooler, stack):
    site = Site(site.folder, site.environment | {"DATABASE_URL": pooler.url(pool_of(name))})
    _, *arguments = SERVICES[name]["command"].split()
    if arguments[0] != "serve":
        command, log = [*site.program, *arguments], site.folder / f"{name}.log"
        return stack.enter_context(started(command, site.environment, log))
    port = free_port()
    server = site.start(*arguments[1:], "--host", "127.0.0.1", "--port", str(port), port=port)
    stack.callback(server.stop)
    return server


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    url = f"https://localhost:{free_port()}"
    settings = SERVICES["pages"]["environment"] | {"CROSSHOC_SITE_URL": url}
    settings |= {"CROSSHOC_METRICS_TOKEN": "scraper", "CROSSHOC_LOG_REQUESTS": "on"}
    settings |= {"REDIS_URL": os.environ["REDIS_URL"], "PYTHONUNBUFFERED": "1"}
    del settings["DATABASE_URL"]
    with empty_site(tmp_path_factory.mktemp("compose"), **settings) as site, ExitStack() as running:
        pooler = running.enter_context(Pooler(site.environment["DATABASE_URL"], **FORGETFUL))
        # All at once on an empty database, as compose does.
        servers = {name: start_service(name, site, pooler, running) for name in OURS}
        for name in ("pages", "sockets"):
            servers[name].wait_until_ready()
        eventually(lambda: "crosshoc_processes 4.0" in metrics(servers["pages"]))
        ports = {name: [servers[name].port] for name in ("pages", "sockets")}
        proxy = running.enter_context(caddy(site.folder, url, **ports, data=site.data))
        yield SimpleNamespace(site=site, url=url, proxy=proxy, **servers)
    for log in site.folder.glob("*.log"):
        assert "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture
def visitor(stack):
    """Each has a loopback address, and so rate limits, of its own."""
    with ExitStack() as clients:
        yield lambda: clients.enter_context(stack.proxy.visitor(f"127.0.1.{next(VISITORS)}"))


def test_pages_files_and_mail_go_through_their_own_processes(stack, visitor):
    browser, name = visitor(), Program(stack.pages).name
    signed_in = post(browser, "/accounts/login/", login=name, password=PASSWORD)
    assert {each.name: each.secure for each in signed_in.cookies.jar}["sessionid"]
    post(browser, "/accounts/profile/", {"picture": ("a.jpg", picture_file())}, username=name)
    page = browser.get("/accounts/profile/")
    assert "max-age" in page.headers["Strict-Transport-Security"]
    for kind in ("/static/css/base", "/media/"):
        file = browser.get(re.search(f'{kind}[^"]+', page.text)[0]).raise_for_status()
        assert "immutable" in file.headers["Cache-Control"]
    for path in ("/secret-key", "/static/%2e%2e/secret-key", "/media/%2e%2e/secret-key"):
        assert browser.get(path).status_code == 404
    assert stack.pages.output.count('"route": "/accounts/profile/"') == 3
    assert "/media/(" not in stack.pages.output
    post(visitor(), "/accounts/password/reset/", email=f"{name}@example.org")
    mail = stack.site.folder / "worker.log"
    assert eventually(lambda: f"{stack.url}/accounts/password/reset/key/" in mail.read_text())


@pytest.mark.parametrize("path", ["/static/css/base.0123456789ab.css", "/media/avatars/none.webp"])
def test_a_missing_file_is_not_kept_and_no_closed_port_is_advertised(visitor, path):
    missing = visitor().get(path)
    assert missing.status_code == 404
    assert not missing.headers.keys() & {"cache-control", "alt-svc"}


def test_what_a_page_process_does_reaches_sockets_on_both_socket_processes(stack):
    player = Program(stack.pages)
    address = f"{stack.url.replace('https', 'wss')}/ws/neo-crush/games/{(game := player.create())}"
    with ExitStack() as opened:

        def open_socket(headers=None):
            options = {"ssl": stack.proxy.trust, "additional_headers": headers, "proxy": None}
            return Socket(opened.enter_context(connect(address, **options)))

        watchers = []
        # Each socket goes to the one process that can take it.
        for worker in workers_of(stack.sockets):
            with held_still(worker):
                watchers.append(open_socket())
        assert len(watchers) == 2
        score = open_socket(player.headers).swap()["score"]
        assert all(watcher.sees_score(score) for watcher in watchers)
        player.do(game, "leave")
        assert all(watcher.next("finished") for watcher in watchers)


def test_limits_count_the_visitors_own_address_across_processes(visitor):
    one, other = visitor(), visitor()

    def guess(browser, number):
        login = {"username": f"nobody{os.urandom(4).hex()}", "password": "wrong"}
        # A new connection may reach another process, and the claim to be elsewhere is not believed.
        headers = {"X-Forwarded-For": f"192.0.2.{number}", "Connection": "close"}
        return browser.post("/api/auth/login", json=login, headers=headers).status_code

    allowed = min(limit.count for limit in FAILED_SIGN_INS)
    assert [guess(one, number) for number in range(allowed + 1)] == [401] * allowed + [429]
    assert guess(other, 0) == 401


def test_the_proxy_is_on_a_network_that_keeps_an_ipv6_visitors_address():
    for name in SERVICES["proxy"].get("networks", ["default"]):
        assert COMPOSE["networks"][name]["enable_ipv6"]


def test_metrics_are_for_the_scraper_alone_and_logs_are_json(stack, visitor):
    for _ in range(6):
        stack.pages.get("/support?secret=hush")
    assert visitor().get("/metrics", headers=SCRAPER).status_code == 404
    assert stack.pages.get("/metrics").status_code == 404
    figures = metrics(stack.pages)
    assert 'seconds_count{method="GET",route="/support",status="200"} 6.0' in figures
    assert {"crosshoc_processes 4.0", "crosshoc_redis_down 0.0"} <= set(figures.splitlines())
    lines = [json.loads(line) for line in stack.pages.output.splitlines() if "support" in line]
    assert [(line["status"], "hush" in str(line)) for line in lines] == [(200, False)] * 6
