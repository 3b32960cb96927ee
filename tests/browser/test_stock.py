"""A shop's whole round, from an empty site."""

from random import Random

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE, wait_for_scripts
from tests.servers import shared_server

pytestmark = pytest.mark.slow

ENDING = """
from deck.models import Lease
from deck.stock.loans import settle_what_has_lapsed
ago = {name: F(name) - timedelta(100) for name in ("starts_at", "ends_at", "usable_until")}
Lease.objects.update(**ago)
settle_what_has_lapsed()
"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock")
    with shared_server(folder, "--no-tasks", CROSSHOC_TEST_PAYMENTS="on") as running:
        running.site.shell.run("from tests.factories import make_game; make_game('Moss')")
        yield running


def stock_the_shop(owner, installer):
    owner.get_by_role("link", name="Import stock").click()
    sheet = {
        "name": "keys.csv",
        "mimeType": "text/csv",
        "buffer": b"title;platform;key\nMoss;PC;K-1",
    }
    owner.get_by_label("File").set_input_files(sheet)
    owner.get_by_role("button", name="Import").click()
    expect(owner.get_by_text("1 row: 1 added")).to_be_visible()

    owner.goto("/admin/catalog/game/1/change/")
    owner.get_by_role("link", name="Add a download").click()
    wait_for_scripts(owner)
    owner.get_by_label("File").set_input_files(installer)
    owner.route(f"**/{8 * 2**20}/", lambda route: route.abort(), times=1)
    owner.get_by_role("button", name="Upload").click()
    expect(owner.get_by_role("alert")).to_contain_text("connection was lost")
    owner.route("**/0/", lambda route: route.abort())
    owner.get_by_role("button", name="Upload").click()
    expect(owner.get_by_role("row", name="setup.exe")).to_contain_text("9.0")


def lease_and_open(page):
    page.get_by_role("button", name="Add to My Deck").click()
    page.get_by_role("button", name="as a test").click()
    page.get_by_role("main").get_by_role("link", name="Play", exact=True).click()


def test_the_last_copy_is_leased_reclaimed_and_passed_to_the_next(person, server, tmp_path):
    owner, first, second = person(at=""), person(at=""), person(PHONE, at="")
    promoting = "update(is_staff=True, is_superuser=True)"
    server.site.shell.run(f"User.objects.filter(username={owner.name!r}).{promoting}")
    (installer := tmp_path / "setup.exe").write_bytes(Random(1).randbytes(9 * 2**20))
    owner.goto("/admin/")
    stock_the_shop(owner, installer)

    first.goto("/?available=1")
    expect(first.locator(".card")).to_contain_text("1 available")
    first.get_by_role("link", name="Moss").click()
    lease_and_open(first)
    expect(first.locator(".unit code")).to_have_text("K-1")
    with first.expect_download() as download:
        first.get_by_role("link", name="setup.exe").click()
    assert download.value.path().read_bytes() == installer.read_bytes()

    second.goto("/games/1")
    second.get_by_role("button", name="Join the queue").click()
    expect(second.locator(".queue")).to_contain_text("You are 1st in line. Expected around")

    server.site.shell.run(ENDING)
    owner.goto("/admin/")
    owner.get_by_role("link", name="Units to reclaim").click()
    owner.get_by_role("link", name="Key 1").click()
    owner.get_by_label("New text").fill("K-2")
    owner.get_by_role("button", name="Save the new one").click()
    expect(owner.get_by_role("row", name=second.name)).to_contain_text("Reserved")

    second.goto("/deck")
    second.get_by_role("link", name="Lease it").click()
    lease_and_open(second)
    expect(second.locator(".unit code")).to_have_text("K-2")
    first.reload()
    expect(first.locator("#play")).not_to_contain_text("K-")
