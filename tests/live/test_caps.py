"""What is far past a limit is refused without being held in memory."""

import re
import sys
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from websockets.exceptions import ConnectionClosed

from tests.live.clients import close_code, open_rooms
from tests.live.test_http import MEGABYTE_CHUNK, POST, first_line
from tests.servers import new_site

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]

MEGABYTE = 2**20


def peak_megabytes(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) // 1024


def test_a_server_refuses_floods_in_little_memory(tmp_path):
    with new_site(tmp_path) as site, site.serve("--no-tasks") as server:
        server.request("POST", "/api/auth/login", json={})
        before = peak_megabytes(server)
        endless = [POST, b"Transfer-Encoding: chunked\r\n\r\n", *[MEGABYTE_CHUNK] * 500]
        assert first_line(server, *endless) == b"HTTP/1.1 413"
        assert first_line(server, POST, b"Cookie: ", b"a" * 100 * MEGABYTE) == b"HTTP/1.1 400"
        for body, words in [(b"[" * 2 * MEGABYTE, "deep"), (b" " * 30 * MEGABYTE, "too large")]:
            assert words in server.request("POST", "/api/auth/login", content=body).text
        with open_rooms(server) as socket:
            with suppress(ConnectionClosed):
                socket.send("a" * 100 * MEGABYTE)
            # The close can be lost when the server hangs up on a client that is still sending.
            assert close_code(socket) in (1009, None)
        assert peak_megabytes(server) - before < 25
        assert server.get("/").status_code == 200


def test_a_workbook_that_unpacks_to_too_much_is_refused_under_a_cap(tmp_path):
    with (
        ZipFile(tmp_path / "games.xlsx", "w", ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(501):
            part.write(bytes(MEGABYTE))
    with new_site(tmp_path) as site:
        capped = 'ulimit -d 400000 && ulimit -t 120 && exec "$@"'
        site.program = ["sh", "-c", capped, "sh", *site.program]
        refused = site.run("import_games", "games.xlsx")
    assert "unpacks to over 500 MB" in refused.stderr
