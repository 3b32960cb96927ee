"""A file of several gigabytes, from a real server. It is sparse, so it takes no room."""

import socket
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from crosshoc_site.server.bridge import PAGE_THREADS
from tests.live.test_caps import peak_megabytes
from tests.processes import http_client
from tests.servers import shared_server

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]

SIZE = 5 * 2**30
LEASING = f"""
import time, time_machine
from django.core.files.storage import default_storage
from deck.models import Download
from deck.stock.downloads import link_for
from tests.factories import attach, buy, make_game, make_user
download = attach(game := make_game(), b"start", "Mös; \\"1\\".zip")
Download.objects.update(size={SIZE})
with open(default_storage.path(download.file), "r+b") as file:
    file.seek({SIZE} - 3)
    file.write(b"end")
member, refunded = [buy(make_user(name), game).user for name in ("member", "refunded")]
answer = {{"link": link_for(member, download.pk), "refunded": link_for(refunded, download.pk)}}
refunded.leases.update(is_revoked=True)
member.leases.update(starts_at=F("starts_at") - timedelta(1))
with time_machine.travel(time.time() - 12 * 3600 - 1):
    answer["expired"] = link_for(member, download.pk)
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    with shared_server(folder, "--no-tasks", CROSSHOC_TEST_PAYMENTS="on") as server:
        yield SimpleNamespace(server=server, **server.site.shell.run(LEASING))


def test_a_download_goes_on_from_any_byte(shop):
    head = shop.server.request("HEAD", shop.link).headers
    assert (head["Content-Length"], head["Accept-Ranges"]) == (str(SIZE), "bytes")
    assert head["Content-Disposition"] == "attachment; filename*=utf-8''M%C3%B6s%3B%20%221%22.zip"
    for asked, part in [("0-4", b"start"), (f"{SIZE - 3}-", b"end")]:
        headers = {"Range": f"bytes={asked}", "If-Range": head["ETag"]}
        answer = shop.server.get(shop.link, headers=headers)
        assert (answer.status_code, answer.content) == (206, part)
    assert shop.server.get(shop.link, headers={"Range": f"bytes={SIZE}-"}).status_code == 416


def test_a_link_ends_with_its_time_or_its_lease(shop):
    forged = shop.link.replace(":", ":x", 1)
    answers = [shop.server.get(link) for link in (shop.expired, shop.refunded, forged)]
    assert [answer.status_code for answer in answers] == [403, 403, 404]
    assert "Get a new one in My Deck" in answers[0].text


def test_stalled_and_running_downloads_take_no_page_thread_and_little_memory(shop):
    server = shop.server
    server.get("/support"), server.request("HEAD", shop.link)
    before = peak_megabytes(server)
    with ExitStack() as stalled, http_client(base_url=server.url) as http:
        for _ in range(2 * PAGE_THREADS):
            line = stalled.enter_context(socket.create_connection(("127.0.0.1", server.port), 30))
            line.sendall(f"GET {shop.link} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            assert line.recv(12) == b"HTTP/1.1 200"
        with http.stream("GET", shop.link, headers={"Range": f"bytes=1-{2**28}"}) as part:
            assert sum(map(len, part.iter_raw())) == 2**28
        assert server.get("/support").status_code == 200
    assert peak_megabytes(server) - before < 40
