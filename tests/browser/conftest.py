from contextlib import contextmanager
from uuid import uuid4

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import PASSWORD
from tests.processes import CHROMIUM, eventually
from tests.servers import demo, shared_server

DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

# A microphone that beeps, and connections between pages on a machine with no network.
VOICE_FLAGS = [
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
    "--allow-loopback-in-peer-connection",
]
# Unlike a desktop's, these windows need no address bar, which costs as much as the page. The
# flag replaces Playwright's own, so the second list repeats what that turns off and we rely on.
UNUSED = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"]
UNUSED += ["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"]
UNUSED += ["HttpsUpgrades", "OptimizationHints", "NetworkTimeServiceQuerying", "PreconnectToSearch"]
UNUSED += ["AimEnabled", "LensOverlay", "MediaRouter"]
FLAGS = [*VOICE_FLAGS, "--disable-gpu", f"--disable-features={','.join(UNUSED)}"]

GLIMPSING = """([selector, text]) => {
    window.wasGlimpsed = false;
    const fits = (each) => each.checkVisibility() && each.textContent === text;
    new MutationObserver(() => {
        window.wasGlimpsed ||= [...document.querySelectorAll(selector)].some(fits);
    }).observe(document.body, {subtree: true, childList: true, attributes: true});
}"""

# Without a graphics card, pictures and painting are much of a page's cost. A clear page is laid
# out, animated and clicked like any other. test_walk.py looks at every page as it is painted.
NO_PICTURES = "--blink-settings=imagesEnabled=false"
UNPAINTED = """const clear = new CSSStyleSheet();
clear.replaceSync(":root, :popover-open, :modal, ::backdrop {opacity: 0}");
document.adoptedStyleSheets = [clear];"""

expect.set_options(timeout=20_000)


# For this package only: while Playwright runs, Django refuses queries from the same thread.
@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip(
            "the browser tests need Chromium or Chrome on PATH. On Debian: apt install chromium; "
            "elsewhere, see https://www.chromium.org/getting-involved/download-chromium/"
        )
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=CHROMIUM, args=[*FLAGS, NO_PICTURES])
        yield launched
        launched.close()


@pytest.fixture(scope="package")
def painting_browser(browser):
    launched = browser.browser_type.launch(executable_path=CHROMIUM, args=FLAGS)
    yield launched
    launched.close()


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    """Tests come in any order, so one that adds games has a server of its own."""
    folder = tmp_path_factory.mktemp("browser")
    with shared_server(folder, "--demo", "--no-tasks", template=demo) as running:
        yield running


@pytest.fixture
def new_page(browser, painting_browser, server):
    """Each page is another person's browser. Any error in its console fails the test."""
    contexts, errors = [], []

    def new_page(device=DESKTOP, is_painted=False, **options):
        chosen = painting_browser if is_painted else browser
        contexts.append(chosen.new_context(base_url=server.url, **device, **options))
        if not is_painted:
            contexts[-1].add_init_script(UNPAINTED)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: errors.extend(_faults(message)))
        return page

    # A test that leads to an error on purpose adds words from it here.
    new_page.expected = expected = []
    yield new_page
    for context in contexts:
        context.close()
    faults = [error for error in errors if not any(words in error for words in expected)]
    assert not faults, "\n".join(faults)


def _faults(message):
    # Tests cut the network on purpose, which Chromium and htmx both log.
    is_our_doing = any(sign in message.text for sign in ("net::ERR_", "htmx:"))
    return [message.text] if message.type == "error" and not is_our_doing else []


@pytest.fixture
def page(new_page):
    return new_page()


@contextmanager
def glimpsing(page, selector, text):
    """Expect the block to show something that may come and go between two looks at the page."""
    page.evaluate(GLIMPSING, [selector, text])
    yield
    eventually(lambda: page.evaluate("wasGlimpsed"))


def wait_for_scripts(page):
    """A new page, or a part that htmx has swapped in, is shown before anything listens to it."""
    page.wait_for_load_state()
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)


def sign_up(page):
    """Fill in the sign-up page that is open, and return the new username."""
    name = f"p{uuid4().hex[:8]}"
    page.get_by_label("Username", exact=True).fill(name)
    page.get_by_label("Email").fill(f"{name}@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create my account").click()
    expect(page.get_by_text(f"Signed in as {name}")).to_be_visible()
    return name


def csrf_token(page):
    return next(each["value"] for each in page.context.cookies() if each["name"] == "csrftoken")


def send_form(page, address, **fields):
    """For a step that another test takes by hand. Draws no page, and returns where it led."""
    page.request.get(address)
    answer = page.request.post(address, form=fields | {"csrfmiddlewaretoken": csrf_token(page)})
    assert answer.ok
    return answer.url


def become_member(page):
    name = f"p{uuid4().hex[:8]}"
    account = {"username": name, "email": f"{name}@example.org", "password1": PASSWORD}
    assert send_form(page, "/accounts/signup/?next=/support", **account).endswith("/support")
    return name


@pytest.fixture
def person(new_page):
    def person(device=DESKTOP, at="/neo-crush/lobby", **options):
        page = new_page(device, reduced_motion="reduce", **options)
        page.on("dialog", lambda question: question.accept())
        page.name = become_member(page)
        if at:
            page.goto(at)
        return page

    return person


FOUNDING = """
from tests.neocrush.clubs.conftest import Clubhouse
house = Clubhouse(User.objects.get(username="{owner}"), "Club {owner}", is_open=False)
for member in User.objects.filter(username__in={members}):
    house.add(member)
answer = house.url
"""


@pytest.fixture
def found_club(server):
    """A club by invitation. Everybody is left on its page."""

    def found_club(owner, *members):
        names = [member.name for member in members]
        address = server.site.shell.run(FOUNDING.format(owner=owner.name, members=names))
        for page in (owner, *members):
            page.goto(address)
        return owner, *members

    return found_club


def open_room(host, way, players):
    host.get_by_label(way, exact=True).check()
    host.get_by_label(str(players), exact=True).check()
    host.get_by_role("button", name="Open a room").click()


def join(page, host):
    page.locator("#rooms li", has_text=host.name).get_by_role("button", name="Join").click()


def say(page, text):
    page.get_by_label("Message", exact=True).fill(text)
    page.get_by_label("Send").click()
