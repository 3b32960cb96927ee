"""The released site opens under today's code, upgraded in place and restored from its backup."""

import hmac
import json
import re
import struct
from base64 import b32decode
from hashlib import sha256
from html import unescape

import pytest

from tests.mail_server import mail_server
from tests.processes import eventually
from tests.promises import release
from tests.promises.answers import differences
from tests.promises.breaks import assert_announced
from tests.promises.release import PASSWORD, SEEN, browser_of, call, links_on, said, token_of
from tests.promises.released.example_bot import find_swap
from tests.promises.rows import losses, tables_in

pytestmark = pytest.mark.both_databases

SITE_URL = "http://games.example.test"
LISTS = [each for each in SEEN["answers"] if each["path"].startswith("/api/games?")]
EXPORTS = sorted(release.FOLDER.glob("games.*"))
# In one process, which saves a second for each game.
COMMANDS = """
from django.core.management import call_command
for arguments in {!r}:
    call_command(*arguments)
"""


@pytest.fixture(
    scope="module",
    params=[release.upgraded, pytest.param(release.restored, marks=pytest.mark.slow)],
)
def server(request, tmp_path_factory):
    settings = {"CROSSHOC_SITE_URL": SITE_URL, "CROSSHOC_TEST_PAYMENTS": "on"}
    folder = tmp_path_factory.mktemp("stored")
    with mail_server() as box, request.param(folder, EMAIL_URL=box.url, **settings) as site:
        said(site.run("backup", "upgraded.zip"))
        with site.serve() as server:
            server.box = box
            _look_before_any_test_writes(server)
            yield server
        assert "Traceback" not in server.output, server.output


def _look_before_any_test_writes(server):
    server.answers = [server.get(a["path"], headers=token_of(a["who"])) for a in SEEN["answers"]]
    server.pages = [_open(server, page["who"], page["path"]) for page in SEEN["pages"]]
    server.lists = [_open(server, "ada", a["path"].replace("api/games", "")) for a in LISTS]


def _open(server, who, path):
    with browser_of(server, who) as browser:
        return browser.get(path)


def _changes(was, response):
    if response.status_code != was["status"]:
        return [f"answers {response.status_code}"]
    return differences(was["body"], response.json())


def test_every_stored_value_is_still_there(server):
    """No upgrade step excuses this one."""
    released, today = map(tables_in, [release.BACKUP, server.site.folder / "upgraded.zip"])
    assert sum(map(len, released.values())) == 1430
    assert list(losses(released, today)) == []


def test_old_tokens_get_the_same_answers_and_the_same_replays(server):
    assert_announced(
        f"GET {was['path']} {change}"
        for was, response in zip(SEEN["answers"], server.answers, strict=True)
        for change in _changes(was, response)
    )


def test_old_cookies_open_the_same_addresses_and_find_what_was_stored(server):
    def faults(page, response):
        if response.status_code != 200 or "/login" in response.url.path:
            return ["does not open"]
        return [f"lacks {words}" for words in page["words"] if words not in unescape(response.text)]

    assert_announced(
        f"GET {page['path']} {fault}"
        for page, response in zip(SEEN["pages"], server.pages, strict=True)
        for fault in faults(page, response)
    )


def _titles_listed(page):
    data = re.search(r'(?s)<script type="application/ld\+json"[^>]*>(.*?)</script>', page.text)
    return data and [item["name"] for item in json.loads(data[1]).get("itemListElement", [])]


def test_a_shared_link_to_a_list_shows_the_same_games(server):
    assert_announced(
        f"GET {was['path'].replace('api/games', '')} lists {_titles_listed(page)}"
        for was, page in zip(LISTS, server.lists, strict=True)
        # Only the API takes a limit, and the genres' page has shelves in place of one list.
        if was["status"] == 200 and not re.search("limit=|section=genres", was["path"])
        if _titles_listed(page) != [game["title"] for game in was["body"]["games"]]
    )


def test_every_picture_is_served_as_it_was(server):
    served = {path: sha256(server.get(path).content).hexdigest() for path in SEEN["pictures"]}
    assert served == SEEN["pictures"]


def _log_in(server, username, **more):
    body = {"username": username, "password": PASSWORD} | more
    return server.request("POST", "/api/auth/login", json=body).json()


def test_a_password_signs_in(server):
    assert _log_in(server, "dora")["user"]["email"] == "dora@example.org"


def _authenticator_code(seconds):
    digest = hmac.digest(
        b32decode(SEEN["totp_secret"]), struct.pack(">Q", int(seconds / 30)), "sha1"
    )
    [number] = struct.unpack_from(">I", digest, digest[-1] & 15)
    return f"{(number & 0x7FFFFFFF) % 10**6:06}"


def test_two_factors_are_still_asked_for_and_accepted(server):
    assert _log_in(server, "emil")["error"]["code"] == "code_needed"
    for code in (_authenticator_code(release.time_on(server.site)), SEEN["recovery_code"]):
        assert _log_in(server, "emil", code=code)["user"]["username"] == "emil"


def test_a_curator_keeps_the_catalog_and_gains_no_orders(server):
    with browser_of(server, "curator") as curator, browser_of(server, "staff") as staff:
        sections = links_on(staff.get("/admin/"))
        games = curator.get(sections["Games"])
        form = curator.get(links_on(games)["Moss Lantern"])
        assert 'name="_save"' in form.text
        assert "Gave it a cover." in curator.get(links_on(form)["History"]).text
        assert "Too dark for me." in curator.get(sections["Moderation queue"]).text
        inbox = curator.get("/admin/support/feedback/").text
        assert ("More puzzles, please." in inbox, "Refund of" in inbox) == (True, False)
        assert "Moss Lantern" in curator.get(sections["Leases"]).text
        assert curator.get(sections["Orders"]).status_code == 403


def test_feedback_and_a_refund_request_are_conversations(server):
    with browser_of(server, "ada") as ada, browser_of(server, "staff") as staff:
        assert "More puzzles, please." in ada.get("/messages/1").text
        assert "One copy too many." in ada.get("/messages/2").text
        asked = links_on(staff.get("/admin/support/thread/?kind=undecided"))
        page = staff.get(asked["Refund of Moss Lantern"]).text
        assert ("One copy too many." in page, "decline the refund" in page) == (True, True)
        assert "0 orders to review" in staff.get("/admin/deck/orderproblem/").text


def test_a_notification_still_names_who_sent_it(server):
    assert "ada challenges you: Ranked game." in _open(server, "ben", "/notifications").text


def test_the_queued_mail_is_delivered_and_its_link_works(server):
    [mail] = eventually(lambda: [m for m in server.box.mail if m["To"] == "cleo@example.org"])
    link = re.search(rf"{SITE_URL}(/\S+/reset/key/\S+)\s", mail.get_content())
    assert 'type="password"' in _open(server, "", link[1]).text


def test_the_game_in_progress_goes_on(server):
    path = f"/neo-crush/games/{SEEN['battle']}"
    you = call(server, "ada", "GET", path)["you"]
    move = call(server, "ada", "POST", f"{path}/moves", {"seq": 4, **find_swap(you["board"])})
    assert move["legal"]
    assert move["score"] > you["score"] > 0


@pytest.fixture(scope="module")
def commands_output(server):
    (server.site.folder / "new.csv").write_text("title\nNewcomer\n")
    commands = [("verify_game", game_id) for game_id in SEEN["finished"]]
    commands += [("import_games", str(file)) for file in [*EXPORTS, "new.csv"]]
    return said(server.site.python(COMMANDS.format(commands)))


def test_every_game_follows_from_its_seed_and_its_moves(commands_output):
    assert commands_output.count("The stored result follows") == len(SEEN["finished"]) == 19


def test_an_old_export_changes_nothing_on_its_own_site(commands_output):
    assert commands_output.count(" 0 games added, 0 updated") == len(EXPORTS) == 4


def test_new_rows_get_ids_that_were_never_used(server, commands_output):
    """The last game was deleted, and an old link to it must not lead to another."""
    [game] = call(server, "ben", "GET", "/games?sort=date-added&limit=1")["games"]
    assert (game["title"], game["id"] > SEEN["deleted_game"]) == ("Newcomer", True)
    order = call(server, "ben", "POST", "/deck", {"gameId": 8, "leasePeriod": 1, "copies": 1})
    assert order["checkoutUrl"]
