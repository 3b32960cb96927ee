"""Each setting of the released docs/running.md, by its default and by its effect.

Three servers share them out: `plain` has none, and `public` and `other` those that can go together.
"""

import json
import re
from contextlib import contextmanager
from unittest.mock import ANY

import pytest
import time_machine

from tests.fake_stripe.server import running, signed
from tests.mail_server import mail_server
from tests.processes import eventually
from tests.promises import release
from tests.promises.breaks import assert_announced
from tests.promises.release import SEEN, call, said, submit, token_of
from tests.promises.sockets import open_socket

pytestmark = pytest.mark.slow

SITE_URL = "https://games.example.test"
ORDER = {"gameId": 8, "leasePeriod": 1, "copies": 1}
THROUGH_PLAIN_HTTP = {"X-Forwarded-Proto": "http"}
METRICS = """request_seconds_bucket processes sockets games_active redis_down games_unsettled
tasks_waiting tasks_failed orders_held"""


@contextmanager
def serving(folders, *flags, **settings):
    with release.upgraded(folders.mktemp("settings"), **settings) as site:
        with site.serve("--no-tasks", *flags) as server:
            yield server
        assert "Traceback" not in server.output, server.output


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    with serving(tmp_path_factory) as server:
        yield server


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    with (
        mail_server() as box,
        serving(
            tmp_path_factory,
            CROSSHOC_SITE_URL=SITE_URL,
            EMAIL_URL=box.url,
            CROSSHOC_FROM_EMAIL="games@example.org",
            CROSSHOC_TEST_PAYMENTS="on",
            CROSSHOC_STUN_URLS="stun:127.0.0.1:3478,stun:127.0.0.1:3479",
            CROSSHOC_TURN_URLS="turn:127.0.0.1:3480",
            CROSSHOC_TURN_SECRET="sesame",
            CROSSHOC_LOG_FORMAT="json",
            CROSSHOC_LOG_REQUESTS="on",
            CROSSHOC_METRICS_TOKEN="scraper",
            CROSSHOC_RATE_LIMITS="off",
        ) as server,
    ):
        server.box = box
        yield server


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    with (
        running() as stripe,
        serving(
            tmp_path_factory,
            CROSSHOC_SITE_URL=SITE_URL,
            CROSSHOC_HSTS_SUBDOMAINS="off",
            CROSSHOC_TEST_PAYMENTS="on",
            STRIPE_SECRET_KEY="sk_test_fake",
            STRIPE_WEBHOOK_SECRET="whsec_other",
            STRIPE_API_BASE=stripe.url,
            CROSSHOC_LOG_REQUESTS="on",
            CROSSHOC_SECRET_KEY="a key of its own",
            CROSSHOC_DEBUG="on",
            FORWARDED_ALLOW_IPS="127.0.0.2",
            no_proxy="127.0.0.1",
        ) as server,
    ):
        server.stripe = stripe
        yield server


def test_site_url_starts_links_and_names_the_host(plain, public):
    assert f"{plain.url}/sitemap.xml" in plain.get("/robots.txt").text
    assert f"{SITE_URL}/sitemap.xml" in public.get("/robots.txt").text
    named = {"Host": "games.example.test"}
    assert [each.get("/support", headers=named).status_code for each in (plain, public)] == [
        400,
        200,
    ]


def test_an_https_site_url_makes_cookies_secure_and_sends_hsts(plain, public):
    for server, is_secure in [(plain, False), (public, True)]:
        headers = server.get("/feedback").headers
        assert ("Secure" in headers["Set-Cookie"]) == is_secure
        assert ("Strict-Transport-Security" in headers) == is_secure


def test_hsts_subdomains(public, other):
    on, off = (
        each.get("/support").headers["Strict-Transport-Security"] for each in (public, other)
    )
    assert re.fullmatch(r"max-age=\d+; includeSubDomains; preload", on)
    assert re.fullmatch(r"max-age=\d+", off)


def is_limited(server, address_of):
    """By the 31st failed sign-in, each for another name and through a proxy."""
    for number in range(31):
        login = {"username": f"nobody{number}", "password": "wrong"}
        proxy = {"X-Forwarded-For": address_of(number)}
        answer = server.request("POST", "/api/auth/login", json=login, headers=proxy)
    assert answer.status_code in (401, 429), answer.text
    return answer.status_code == 429


def test_forwarded_allow_ips(plain, other):
    """Only where the proxy is believed does each visitor have a count of their own."""
    assert [is_limited(each, "192.0.2.{}".format) for each in (plain, other)] == [False, True]


def test_a_proxy_that_says_http_sends_the_visitor_to_https(public):
    answer = public.get("/support", headers=THROUGH_PLAIN_HTTP)
    assert (answer.status_code, answer.headers["Location"][:8]) == (301, "https://")


def test_rate_limits(plain, public):
    assert [is_limited(each, lambda _: "198.51.100.1") for each in (plain, public)] == [True, False]


def ask_for_mail(server):
    submit(server, "", "/accounts/password/reset/", email="dora@example.org")


def test_mail_goes_to_the_console_from_crosshoc(plain):
    ask_for_mail(plain)
    printed = said(plain.site.run("work", "--queue", "default", "--until-empty"))
    assert "From: Crosshoc <crosshoc@localhost>\nTo: dora@example.org" in printed


def test_email_url_and_from_email_with_mail_left_to_work(public):
    ask_for_mail(public)
    said(public.site.run("work", "--queue", "imports", "--until-empty"))
    assert public.box.mail == []
    said(public.site.run("work", "--until-empty"))
    assert ("games@example.org", "dora@example.org") in [
        (m["From"], m["To"]) for m in public.box.mail
    ]


def test_test_payments(plain, public):
    refused = plain.request("POST", "/api/deck", json=ORDER, headers=token_of("ben"))
    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "payments_not_set_up")
    assert call(public, "ben", "POST", "/deck", ORDER)["checkoutUrl"].startswith(SITE_URL)


def test_stripes_key_address_and_webhook(other):
    account = {"username": "finn", "email": "finn@example.org", "password": release.PASSWORD}
    token = other.request("POST", "/api/auth/register", json=account).json()["token"]
    finn = {"Authorization": f"Bearer {token}"}
    with time_machine.travel(release.time_on(other.site)):
        order = other.request("POST", "/api/deck", json=ORDER, headers=finn).json()
        assert order["checkoutUrl"].startswith(other.stripe.url)
        other.stripe.pay(*other.stripe.objects["checkout.session"].values())
        for secret, status in [("whsec_wrong", 400), ("whsec_other", 200)]:
            body, headers = signed(other.stripe.undelivered[-1], secret)
            answer = other.request("POST", "/stripe/webhook", content=body, headers=headers)
            assert answer.status_code == status
    assert other.get("/api/deck/access/8", headers=finn).json()["active"]


def test_stun_and_turn_servers_are_sent_to_players(public):
    """An upgrade step replaces CROSSHOC_TURN_USERNAME and _PASSWORD with CROSSHOC_TURN_SECRET."""
    with open_socket(public, f"neo-crush/games/{SEEN['battle']}", "ada") as socket:
        socket.send("voice", signal="join", channel="game")
        assert socket.next("voice", signal="ready")["iceServers"] == [
            {"urls": ["stun:127.0.0.1:3478", "stun:127.0.0.1:3479"]},
            {"urls": ["turn:127.0.0.1:3480"], "username": ANY, "credential": ANY},
        ]


def test_log_requests_and_log_format(plain, public, other):
    def lines_of(server):
        return [line for line in server.output.splitlines() if "/quote" in line]

    for server in (plain, public, other):
        server.get("/api/games/8/quote")
    [as_json], [as_text] = eventually(lambda: lines_of(public)), eventually(lambda: lines_of(other))
    assert isinstance(json.loads(as_json), dict)
    assert not as_text.startswith("{")
    assert "/8/" not in as_json + as_text
    assert lines_of(plain) == []


def test_metrics_token(plain, public):
    scraper = {"Authorization": "Bearer scraper", "Host": "pages:8000"}
    assert plain.get("/metrics", headers=scraper).is_client_error
    assert public.get("/metrics", headers={"Authorization": "Bearer wrong"}).is_client_error
    metrics = public.get("/metrics", headers=scraper).text
    missing = [name for name in METRICS.split() if not re.search(rf"\ncrosshoc_{name}\b", metrics)]
    assert_announced(f"crosshoc_{name} is gone" for name in missing)
    assert "crosshoc_games_active 0.0" not in metrics
    assert re.search(r'request_seconds_count{method="GET",route="/healthz",status="200"}', metrics)


def test_secret_key_takes_the_place_of_the_data_folders(plain, other):
    asking = {"path": "/api/auth/me", "headers": token_of("ada")}
    assert [each.get(**asking).status_code for each in (plain, other)] == [200, 401]


def test_debug(plain, other):
    for server, is_on in [(plain, False), (other, True)]:
        assert ("URLconf" in server.get("/nowhere").text) == is_on
        is_hashed = re.search(r"/static/\S+\.[0-9a-f]{12}\.css", server.get("/support").text)
        assert bool(is_hashed) != is_on
