"""A real site that moves to a bucket, gains a second machine, and is backed up from there."""

import re
import socket
from contextlib import ExitStack
from random import Random
from select import select
from types import SimpleNamespace

import pytest

from crosshoc_site.server.bridge import PAGE_THREADS
from tests.processes import eventually, free_port
from tests.servers import Site, empty_site, new_site

pytestmark = pytest.mark.slow

SIZE = 9 * 2**20
INSTALLER = Random(1).randbytes(SIZE)
FURNISHING = f"""
from random import Random
from django.core.files.base import ContentFile
from deck.stock.downloads import link_for
from tests.factories import attach, buy, make_game, make_user, picture_file
download = attach(game := make_game(), Random(1).randbytes({SIZE}), "Mös.zip")
game.cover.save("cover.webp", ContentFile(picture_file().read()))
member, refunded = [buy(make_user(name), game).user for name in ("member", "refunded")]
answer = {{"link": link_for(member, download.pk), "refunded": link_for(refunded, download.pk)}}
answer |= {{"cover": game.cover.url, "file": download.file}}
refunded.leases.update(is_revoked=True)
"""


def in_folder(site):
    files = filter(lambda path: path.is_file(), (root := site.data / "uploads").rglob("*"))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def shop(store, tmp_path_factory):
    place, folder = store.new_bucket(), tmp_path_factory.mktemp("second")
    with new_site(tmp_path_factory.mktemp("first"), CROSSHOC_TEST_PAYMENTS="on") as first:
        made = first.shell.run(FURNISHING)
        files = in_folder(first)
        moved = first.run("move_files", "--to", "bucket", **place.environment)
        assert "Copied and verified: 4" in moved.stdout, moved.stderr
        (data := folder / "data").mkdir()
        if "DATABASE_URL" not in first.environment:
            (data / "crosshoc.sqlite3").symlink_to(first.database_name)
        own = {"CROSSHOC_DATA_DIR": str(data)}
        own["CROSSHOC_SECRET_KEY"] = (first.data / "secret-key").read_text()
        second = Site(folder, first.environment | place.environment | own)
        with second.serve("--no-tasks") as server:
            yield SimpleNamespace(place=place, files=files, site=second, server=server, **made)
        assert "Traceback" not in server.output, server.output


def test_a_machine_with_a_key_of_its_own_does_not_start(shop):
    refused = shop.site.run("serve", "--port", free_port(), CROSSHOC_SECRET_KEY="")
    assert refused.returncode == 1
    assert re.fullmatch(
        "crosshoc: .* another secret key. Set CROSSHOC_SECRET_KEY.*\n", refused.stderr
    )


def test_a_picture_keeps_its_address_and_nothing_else_is_public(shop):
    assert (shop.cover, in_folder(shop.site)) == ("/media/covers/cover.webp", {})
    picture = shop.server.get(shop.cover)
    assert picture.content == shop.files["covers/cover.webp"]
    assert picture.headers["Content-Type"] == "image/webp"
    assert picture.headers["Cache-Control"] == "public, max-age=31536000, immutable"
    again = shop.server.get(shop.cover, headers={"If-None-Match": picture.headers["ETag"]})
    assert again.status_code == 304
    shop.place.put("outside.webp", b"not an upload")
    for name in (shop.file, "none.webp", "%2e%2e/outside.webp", f"{'a' * 2000}.webp"):
        missing = shop.server.get(f"/media/{name}")
        assert (missing.status_code, "immutable" in str(missing.headers)) == (404, False)


def test_a_download_goes_on_from_any_byte_while_its_lease_runs(shop):
    head = shop.server.request("HEAD", shop.link).headers
    assert (head["Content-Length"], head["Accept-Ranges"]) == (str(SIZE), "bytes")
    assert head["Content-Disposition"] == "attachment; filename*=utf-8''M%C3%B6s.zip"
    for asked, start, stop in [
        ("0-4", 0, 5),
        ("70000-", 70000, SIZE),
        ("-3", SIZE - 3, SIZE),
        (f"{SIZE - 1}-{2 * SIZE}", SIZE - 1, SIZE),
    ]:
        headers = {"Range": f"bytes={asked}", "If-Range": head["ETag"]}
        part = shop.server.get(shop.link, headers=headers)
        assert (part.status_code, part.content) == (206, INSTALLER[start:stop])
        assert part.headers["Content-Range"] == f"bytes {start}-{stop - 1}/{SIZE}"
    for headers in [{}, {"Range": "bytes=1-2,5-6"}, {"Range": "bytes=1-", "If-Range": '"other"'}]:
        whole = shop.server.get(shop.link, headers=headers)
        assert (whole.status_code, whole.content) == (200, INSTALLER)
    assert shop.server.get(shop.link, headers={"Range": f"bytes={SIZE}-"}).status_code == 416
    assert shop.server.get(shop.refunded).status_code == 403


def ask(lines, shop, path):
    line = lines.enter_context(socket.create_connection(("127.0.0.1", shop.server.port), 60))
    line.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    return line


def test_stalled_downloads_hold_up_no_other(shop):
    with ExitStack() as lines:
        for _ in range(PAGE_THREADS + 1):
            assert ask(lines, shop, shop.link).recv(12) == b"HTTP/1.1 200"
        assert shop.server.get(shop.link).content == INSTALLER


def test_a_bucket_that_hangs_holds_up_no_page_and_needs_no_restart(shop):
    server = shop.server
    with shop.place.store.frozen(), ExitStack() as lines:
        waiting = [ask(lines, shop, path) for path in [shop.cover, shop.link] * 2 * PAGE_THREADS]
        assert server.get("/support").status_code == 200
        # The page came while all of these still waited.
        assert select(waiting, [], [], 0)[0] == []
        assert {line.recv(12) for line in waiting} == {b"HTTP/1.1 503"}
        assert "cannot reach its file storage" in server.get(shop.link).text
        health = server.get("/healthz")
        assert (health.status_code, health.json()) == (200, {"status": "bucket failing"})
    eventually(lambda: server.get(shop.cover).status_code == 200)
    assert server.get("/healthz").json() == {"status": "ok"}


@pytest.mark.soak
def test_a_backup_of_a_bucket_opens_in_a_folder_and_in_another_bucket(shop, tmp_path):
    shop.site.run("backup", backup := tmp_path / "site.zip").check_returncode()
    assert list(shop.place.files("last-backup")) == [".json"]
    with empty_site(tmp_path) as site:
        other = shop.place.store.new_bucket()
        other.put("secret-key-check", b"another site's")
        refused = site.run("restore", backup, **other.environment)
        assert ("Another site keeps" in refused.stderr, other.files()) == (True, {})
        site.run("restore", backup).check_returncode()
        assert in_folder(site) == shop.files
        site.run("backup", backup).check_returncode()
    (tmp_path / "again").mkdir()
    place = shop.place.store.new_bucket()
    with empty_site(tmp_path / "again", **place.environment) as site:
        site.run("restore", backup).check_returncode()
        assert (place.files(), in_folder(site)) == (shop.files, {})
        assert place.files("secret-key") == shop.place.files("secret-key")
