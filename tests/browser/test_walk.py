"""Every page of the table of routes, and a few of the admin, at both sizes and in both themes.

A slice takes every fortieth page and link, and other ones at each size. With SCREENSHOTS set to a
folder, it leaves a picture of each page there.
"""

import json
import os
import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.conftest import DESKTOP, PHONE
from tests.servers import demo, new_site, share_static_files

pytestmark = [pytest.mark.slow, pytest.mark.timeout(3600)]

FURNISHING = """
import json, time, time_machine
from django.test.utils import setup_test_environment
setup_test_environment()
from tests.guards.routes import ROUTES
from tests.neocrush.clubs.conftest import client_of
from tests.world import furnish
with time_machine.travel(time.time() - 140, tick=False) as clock:
    w = furnish(clock)
pages = {"visitor": ["/", "/accounts/login/", "/accounts/signup/", "/neo-crush", "/nowhere"]}
for line, who in ROUTES.items():
    if line.startswith("GET ") and who and " /api" not in line and " /admin" not in line:
        pages.setdefault("member" if "member" in who else "staff", []).append(line[4:].format(w=w))
pages["member"] += ["/?filters=open", "/?q=zzzz", "/?range=calendar", "/neo-crush/tournaments/new"]
pages["member"] += ["/?section=genres", "/?range=calendar&q=x", "/?filters=open&section=top"]
pages["member"] += ["/games/1", "/games/1/ashen-crown/reviews?write"]
pages["stranger"] = "/cart /neo-crush /neo-crush/daily".split()
pages["stranger"] += "/deck /deck/orders /for-you /dashboard /notifications /?mine=wishlist".split()
pages["stranger"] += [w.club.get_absolute_url(), f"/neo-crush/players/{w.stranger.pk}"]
keys = {who: client_of(getattr(w, who)).session.session_key for who in pages.keys() - {"visitor"}}
print(json.dumps({who: [keys.get(who), listed] for who, listed in pages.items()}))
"""
ADMIN = ["", "catalog/game/", "catalog/importjob/1/change/", "reviews/queuedreview/"]
ADMIN += ["deck/order/figures/", "catalog/game/1/change/", "catalog/genre/", "chat/silence/add/"]
ADMIN += ["accounts/user/1/change/", "deck/order/", "deck/loan/", "shop/shop/1/change/"]
ADMIN += ["support/thread/", "support/thread/1/change/", "deck/lease/1/add-days/"]
ADMIN += ["catalog/sale/add/", "catalog/game/2/delete/", "catalog/game/1/history/", "launch/"]
ADMIN += ["catalog/possibleduplicate/sure/", "catalog/game/merge/?game=1&game=2"]
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
CONTRAST = {"runOnly": ["color-contrast", "link-in-text-block"]}
OVERFLOW = "document.documentElement.scrollWidth > document.documentElement.clientWidth"
# A pinned bar half covers whatever happens to be scrolled under it, and a fade has no one colour.
AT_REST = """() => {
    for (const each of document.querySelectorAll("*"))
        if (each.matches("nav.tabs") || getComputedStyle(each).position === "sticky")
            each.style.position = "static";
    const still = "* {animation: none !important; transition: none !important}";
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(still);
    document.adoptedStyleSheets = [sheet];
}"""
LINKS = "[...document.links].filter(a => a.origin === location.origin).map(a => a.href)"


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    settings = {"CROSSHOC_RATE_LIMITS": "off", "CROSSHOC_TEST_PAYMENTS": "on"}
    with new_site(tmp_path_factory.mktemp("walk"), demo, **settings) as site:
        share_static_files(site)
        # With no server, whose scheduler would end the games that are being played in the past.
        furnished = site.python(FURNISHING)
        assert furnished.returncode == 0, furnished.stderr
        with site.serve("--demo", "--no-tasks") as running:
            running.tours = json.loads(furnished.stdout)
            yield running
        assert "Traceback" not in running.output, running.output


@pytest.fixture(params=["desktop", "phone"])
def size(request):
    return request.param


@pytest.fixture
def chosen(size, soak):
    return lambda addresses: soak(addresses, addresses[size == "phone" :: 40])


def serious_faults(page, options):
    # To preload, axe copies the admin's @import into an inline style, which the CSP refuses.
    options = options | {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(page, options=options).response
    serious = [each for each in found["violations"] if each["impact"] in ("serious", "critical")]
    return [f"{each['id']}: {each['nodes'][0]['html'][:150]}" for each in serious]


def faults_in_both_themes(page, name):
    yield from ["overflow"] * page.evaluate(OVERFLOW)
    for theme, options in [("dark", WCAG), ("light", CONTRAST)]:
        if theme == "light":
            page.context.add_cookies([{"name": "theme", "value": theme, "url": page.url}])
            page.reload()
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{theme}-{name}.png", animations="disabled")
        page.evaluate(AT_REST)
        yield from (f"{theme} {fault}" for fault in serious_faults(page, options))
    page.context.clear_cookies(name="theme")


def pages_of(page, addresses):
    """Leaves the browser on each address that is a page, and not a file or a part of a page."""
    for address in addresses:
        if page.request.get(address).body().lstrip().startswith(b"<!doctype"):
            yield address, page.goto(address).status


def test_no_page_overflows_or_has_a_dead_link_an_error_or_a_serious_fault(
    painting_browser, server, size, chosen
):
    faults, walked, device = [], 0, {"desktop": DESKTOP, "phone": PHONE}[size]
    for who, (key, addresses) in server.tours.items():
        options = {"base_url": server.url, "reduced_motion": "reduce"} | device
        with painting_browser.new_context(**options) as context:
            context.add_cookies([{"name": "sessionid", "value": key or "", "url": server.url}])
            page, links, errors = context.new_page(), {}, []
            page.on("pageerror", errors.append)
            page.on(
                "console", lambda said, to=errors: said.type == "error" and to.append(said.text)
            )
            for address, status in pages_of(page, chosen(addresses)):
                name = re.sub(r"\W+", "-", f"{size} {who} {re.sub('[^/]{20,}', 'x', address)}")
                found = list(faults_in_both_themes(page, name))
                found += [str(error) for error in errors if f"status of {status}" not in str(error)]
                faults += [f"{who} {address}: {fault}" for fault in found]
                errors.clear()
                walked += 1
                for link in page.evaluate(LINKS) if status == 200 else ():
                    links[re.sub(r"(?<=games/)\d+/[^/]*|\d+|=[^&]*|#.*", "", link)] = link
            followed = chosen(list(links.values()))
            faults += [f"{who}: dead {url}" for url in followed if not page.request.get(url).ok]
    assert walked >= len(server.tours)
    assert not faults, "\n".join(faults)


def test_the_admin_has_no_overflow_error_or_serious_fault(new_page, server, size, chosen):
    faults, page = [], new_page({"desktop": DESKTOP, "phone": PHONE}[size], is_painted=True)
    key = server.tours["staff"][0]
    page.context.add_cookies([{"name": "sessionid", "value": key, "url": server.url}])
    for address in (f"/admin/{each}" for each in chosen(ADMIN)):
        assert page.goto(address).ok
        assert page.url == server.url + address
        name = re.sub(r"\W+", "-", f"{size} {address}")
        faults += [f"{address}: {fault}" for fault in faults_in_both_themes(page, name)]
    assert not faults, "\n".join(faults)
