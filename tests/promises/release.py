"""The site that release 0.1.0 left behind, and ways to open it. `making/` made it."""

import gzip
import json
import re
import time
from contextlib import contextmanager
from datetime import datetime
from html import unescape
from pathlib import Path
from zipfile import ZipFile

import psycopg

from tests.processes import http_client
from tests.servers import clock_at, empty_site, made_once, new_site

FOLDER = Path(__file__).parent / "released"
BACKUP = FOLDER / "backup.zip"
PASSWORD = "plum-lantern-42"


def unpacked(name):
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes())


SEEN = json.loads(unpacked("seen.json"))


def that_day():
    """The environment of a site whose clock goes on from where the released site's stopped."""
    return clock_at(datetime.fromisoformat(SEEN["at"]))


def time_on(site):
    return time.time() + float(site.environment["TEST_CLOCK_AHEAD"])


@contextmanager
def in_place(folder, **environment):
    with empty_site(folder, **that_day(), **environment) as site:
        put_in_place(site)
        yield site


def put_in_place(site):
    """The database and the data folder, just as the release had them."""
    with ZipFile(BACKUP) as backup:
        uploads = [name for name in backup.namelist() if name.startswith("uploads/")]
        backup.extractall(site.data, ["secret-key", *uploads])
    if url := site.environment.get("DATABASE_URL"):
        with psycopg.connect(url) as connection:
            connection.execute(unpacked("postgresql.sql"))
    else:
        (site.data / "crosshoc.sqlite3").write_bytes(unpacked("crosshoc.sqlite3"))


def _upgraded(site):
    put_in_place(site)
    said(site.run("migrate", **that_day()))


def upgraded(folder, **environment):
    """As `in_place`, but the migrations have run, once for all the tests that ask for this."""
    made_once(_upgraded)
    return new_site(folder, _upgraded, **that_day(), **environment)


@contextmanager
def restored(folder, **environment):
    with empty_site(folder, **that_day(), **environment) as site:
        said(site.run("restore", BACKUP))
        yield site


def said(result):
    assert result.returncode == 0, result.stderr
    return result.stdout


def token_of(name):
    return {"Authorization": f"Bearer {SEEN['tokens'][name]}"}


def call(server, name, method, path, body=None):
    """Use the API with the token that the release gave this member."""
    response = server.request(method, f"/api{path}", json=body, headers=token_of(name))
    assert response.is_success, response.text
    return response.json() if response.content else None


def browser_of(server, name=""):
    """With the cookie that the release gave this member, or a visitor's."""
    cookies = {"sessionid": SEEN["sessions"][name]} if name else {}
    return http_client(base_url=server.url, cookies=cookies, follow_redirects=True)


def submit(server, name, path, **fields):
    """Send a form from the site's own origin. Any token passes that is also in the cookie."""
    token, session = "x" * 32, SEEN["sessions"].get(name, "")
    origin = server.site.environment.get("CROSSHOC_SITE_URL", server.url)
    headers = {"Cookie": f"csrftoken={token}; sessionid={session}", "Origin": origin}
    form = fields | {"csrfmiddlewaretoken": token}
    assert server.request("POST", path, data=form, headers=headers).is_redirect


def links_on(page):
    """By their text, since the admin's addresses follow the names of apps and models."""
    found = re.findall(r'<a [^>]*?href="([^"]+)"[^>]*>([^<]+)</a>', page.text)
    return {unescape(text).strip(): unescape(address) for address, text in found}
