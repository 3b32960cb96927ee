import re

import pytest
from django.contrib.staticfiles import finders
from pytest_django.asserts import assertContains

pytestmark = pytest.mark.usefixtures("db", "clock")


def test_wrong_feedback_keeps_what_was_typed(client):
    response = client.post("/feedback", {"topic": "idea", "message": "Kites", "email": "no"})
    assertContains(response, "Enter a valid email address")
    assertContains(response, "Kites")


def test_display_choices_work_without_script_and_never_lead_away(client):
    assertContains(client.get("/"), 'name="theme" value="light"')
    for _ in ("pressed", "pressed again"):
        away = {"Referer": "https://example.org/"}
        assert client.post("/display", {"theme": "light"}, headers=away).url == "/"
        assertContains(page := client.get("/"), 'data-theme="light"')
        assertContains(page, 'name="theme" value="dark"')


@pytest.mark.parametrize(
    "path", ["/nothing", "/media/a.webp", "/media/../secret-key", f"/media/{'a' * 300}.webp"]
)
def test_a_missing_page_is_a_styled_404(client, path):
    assertContains(client.get(path), "Back to the front page", status_code=404)


def test_the_policy_allows_no_inline_script_but_the_import_map(client):
    policy = client.get("/")["Content-Security-Policy"]
    assert re.search(r"script-src 'self' 'sha256-[\w+/=]+'(;|$)", policy)


def test_every_icon_in_use_is_in_the_sprite(settings):
    root = settings.ASSETS_DIR
    sources = [*root.glob("templates/**/*.*"), *root.glob("catalog/**/*.py")]
    used = {
        name for path in sources for name in re.findall(r'icon[ =(]"([\w-]+)"', path.read_text())
    }
    assert used == set(
        re.findall(r'<symbol id="([\w-]+)"', (root / "static/img/icons.svg").read_text())
    )


def test_every_static_file_that_a_template_names_is_there(settings):
    root = settings.ASSETS_DIR
    templates = "".join(path.read_text() for path in root.glob("templates/**/*.html"))
    named = set(re.findall(r"{% static '([^']+)'", templates))
    assert "css/base.css" in named
    assert [name for name in named if not finders.find(name)] == []


def test_only_probes_are_answered_under_another_host_name(client):
    assert client.get("/healthz", headers={"Host": "pages:8000"}).status_code == 200
    assert client.get("/support", headers={"Host": "pages:8000"}).status_code == 400
