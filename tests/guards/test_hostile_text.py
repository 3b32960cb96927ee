import re
from itertools import cycle, islice
from urllib.parse import urlencode, urlsplit

import pytest
from django.urls import resolve

from tests.guards.conftest import filled
from tests.guards.forms import Forms
from tests.guards.routes import ROUTES
from tests.world import MARKUP

ODD = [MARKUP, "a\0b", "9" * 40, "-1e999", "²\u202e\u0130😀\r\nBcc: a@b.c", "W" * 3000]
INLINE_SCRIPT = r'<script(?![^>]*(src=|application/(ld\+)?json|importmap))|<[^<>]+ on[a-z]+="'
ASKED = "page sort q month export stars seat seconds players mode club timeframe by after days ids"


def faults_of(answer):
    is_page = answer.get("Content-Type", "").startswith("text/html")
    return answer.status_code >= 500 or (is_page and "<xss>" in answer.text)


@pytest.mark.slow
def test_stored_markup_stays_text_and_no_page_has_inline_script(pages):
    assert sum("&lt;xss&gt;" in page.text for _, _, page in pages) > 50
    for _, address, page in pages:
        assert not faults_of(page), address
        scripts = re.search("script-src [^;]+", page["Content-Security-Policy"])[0]
        assert "unsafe" not in scripts
        assert not re.search(INLINE_SCRIPT, page.text), address


@pytest.mark.both_databases
@pytest.mark.slow
def test_odd_text_in_any_field_of_any_form_is_kept_or_refused(pages, send, soak, share):
    forms = {}
    for role, address, page in pages:
        for method, action, fields in Forms(address, page.text).found:
            forms[method, resolve(action).route, *sorted(fields)] = role, method, action, fields
    assert len(forms) > 60
    # A slice has every third field of a form, and the texts take turns.
    faults, odds, per_field = [], cycle(ODD), soak(len(ODD), 1)
    for role, method, action, fields in share(forms.values()):
        names = _worth_trying(fields)[:: soak(1, 3)]
        for name, odd in ((n, o) for n in names for o in islice(odds, per_field)):
            sent = urlencode(fields | {name: odd})
            request = (f"{action}?{sent}",) if method == "GET" else (action, sent)
            if faults_of(send(role, method, *request)):
                faults.append((method, action, name, odd[:12]))
    assert not faults, "\n".join(map(str, faults))


def _worth_trying(fields):
    """Not the admin's buttons, nor the spare rows of its inlines."""
    return [name for name in fields if not re.search(r"^_|_FORMS$|__prefix__|-[1-9]-", name)]


@pytest.mark.both_databases
@pytest.mark.slow
def test_odd_text_in_an_address_is_refused_or_ignored(world, send, soak, share):
    faults, odds = [], cycle(ODD)
    for line, who in share(ROUTES.items()):
        method, address, body = filled(line, world)
        role, path = "member" if "member" in who else "staff", urlsplit(address).path
        texts = islice(odds, soak(len(ODD), 2))
        queries = [urlencode(dict.fromkeys(ASKED.split(), odd[:300])) for odd in texts]
        tries = [f"{path}?{query}" for query in queries if method == "GET"]
        for number in re.finditer(r"(?<=/)\d+(?=/|$)|(?<=/)[^/]+$", path):
            before, after = path[: number.start()], path[number.end() :]
            tries += [before + odd + after for odd in ("9" * 40, "a%00b")]
        faults += [each for each in tries if faults_of(send(role, method, each, body))]
    assert not faults, "\n".join(each[:120] for each in faults)
