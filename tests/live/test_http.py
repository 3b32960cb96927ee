import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import pytest

from tests.live.clients import Program
from tests.processes import eventually, http_client


@pytest.fixture
def http(server):
    with http_client(base_url=server.url) as client:
        yield client


def test_a_chunked_body_arrives_whole(http):
    chunks = iter([b'{"username": "nobody",', b' "password": "wrong"}'])
    assert http.post("/api/auth/login", content=chunks).json()["error"]["code"] == "bad_credentials"


def test_stalled_uploads_hold_up_no_page(server, http):
    with ExitStack() as stack:
        for _ in range(30):
            upload = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            upload.sendall(
                b"POST /feedback HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nx"
            )
        assert http.get("/").status_code == 200


def first_line(server, *parts):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        with suppress(ConnectionError):
            for part in parts:
                connection.sendall(part)
        return connection.recv(12)


POST = b"POST /feedback HTTP/1.1\r\nHost: localhost\r\n"
MEGABYTE_CHUNK = b"100000\r\n" + bytes(2**20) + b"\r\n"


@pytest.mark.parametrize(
    ("parts", "status"),
    [
        ([POST, b"Content-Length: %d\r\n\r\n" % (32 * 2**20 + 1)], b"413"),
        ([POST, b"Transfer-Encoding: chunked\r\n\r\n", *[MEGABYTE_CHUNK] * 33], b"413"),
        ([b"GET /?q=", b"a" * 9000, b" HTTP/1.1\r\nHost: localhost\r\n\r\n"], b"414"),
        ([POST, b"Cookie: ", b"a" * 70_000], b"400"),
    ],
    ids=["a stated size", "an endless body", "an address", "an endless header"],
)
def test_a_request_past_a_limit_is_refused_before_it_ends(server, parts, status):
    assert first_line(server, *parts) == b"HTTP/1.1 " + status


def test_static_files_are_hashed_compressed_and_kept(http):
    response = http.get(re.search(r"/static/css/base\.\w+\.css", http.get("/").text)[0])
    assert response.headers["Content-Encoding"] == "gzip"
    assert "immutable" in response.headers["Cache-Control"]


def test_reset_mail_reaches_the_console_through_the_worker(server, http):
    email = f"{Program(server).name}@example.org"
    token = http.get("/accounts/password/reset/").cookies["csrftoken"]
    http.post("/accounts/password/reset/", data={"email": email, "csrfmiddlewaretoken": token})
    link = eventually(
        lambda: re.search(rf"{server.url}/accounts/password/reset/key/\S+", server.output)
    )
    assert "password1" in http.get(link[0], follow_redirects=True).text


def test_a_form_that_arrives_four_times_at_once_is_done_once(server):
    page = server.get("/neo-crush")
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
    sending = {
        "data": {"mode": "practice", "csrfmiddlewaretoken": token},
        "headers": {"Cookie": f"csrftoken={page.cookies['csrftoken']}"},
    }
    address = f"{server.url}/neo-crush/games"
    with ThreadPoolExecutor(4) as threads:
        sent = [threads.submit(httpx.post, address, trust_env=False, **sending) for _ in range(4)]
    answers = {
        (each.result().headers["Location"], each.result().cookies["sessionid"]) for each in sent
    }
    assert len(answers) == 1
