"""The limits at the door: a club gets in, and a guesser does not."""

from dataclasses import replace

import pytest
from django.test import Client
from pytest_django.asserts import assertContains

from crosshoc_site.foundation.web import limits
from tests import PASSWORD
from tests.factories import make_user

pytestmark = pytest.mark.usefixtures("db", "clock")


def sign_in(name, password=PASSWORD, **request):
    return Client(**request).post("/accounts/login/", {"login": name, "password": password})


def guess(name, **request):
    login = {"username": name, "password": "wrong"}
    return Client(**request).post("/api/auth/login", login, "application/json").status_code


def sign_up(name):
    form = {"username": name, "email": f"{name}@example.org", "password1": PASSWORD}
    return Client().post("/accounts/signup/", form)


@pytest.mark.slow
def test_a_club_of_sixty_signs_up_and_in_at_once_with_some_slips():
    for number in range(60):
        assert sign_up(f"p{number}").status_code == 302
        assert number % 3 or guess(f"p{number}") == 401
        assert sign_in(f"p{number}").status_code == 302


def test_sign_ups_past_the_limit_keep_their_form(monkeypatch, clock, visitor_api):
    monkeypatch.setattr(limits, "SIGN_UPS", replace(limits.SIGN_UPS, count=1))
    assert [sign_up(name).status_code for name in ("no good", "first")] == [200, 302]
    clock.shift(100)
    refused = sign_up("second")
    for text in ("Try again in 9 minutes", 'value="second@example.org"'):
        assertContains(refused, text, status_code=429)
    account = {"username": "third", "email": "third@example.org", "password": PASSWORD}
    by_api = Client().post("/api/auth/register", account, "application/json")
    assert (by_api.status_code, by_api["Retry-After"], refused["Retry-After"]) == (
        429,
        "500",
        "500",
    )
    clock.shift(500)
    assert sign_up("second").status_code == 302


@pytest.mark.both_databases
def test_a_name_has_five_guesses_whatever_the_host_network_or_case(clock):
    make_user("kim")
    for n, name in enumerate(["kim", "KIM", " Kim", "kiM ", "kIm"]):
        assert guess(name, HTTP_HOST=f"localhost:{n + 1}", REMOTE_ADDR=f"192.0.2.{n}") == 401
    refused = sign_in("kim", HTTP_HOST="127.0.0.1:99")
    assertContains(refused, 'value="kim"', status_code=429)
    assert refused["Retry-After"] == "300"
    # PostgreSQL may take this for the same name.
    assertContains(sign_in("kİm"), "not correct")
    clock.shift(300)
    assert [sign_in("kim").status_code for _ in range(6)] == [302] * 6


def test_a_network_has_thirty_failures_a_minute_and_a_hundred_in_ten(clock):
    answers = []
    for minute in range(5):
        answers.append([guess(f"n{minute}.{n}") for n in range(31)].count(401))
        clock.shift(60)
    assert answers == [30, 30, 30, 10, 0]


@pytest.mark.parametrize(
    ("address", "neighbour", "stranger"),
    [
        ("2001:db8:0:1::1", "2001:db8:0:1:ffff::2", "2001:db8:0:2::1"),
        ("::ffff:192.0.2.1", "192.0.2.1", "::ffff:192.0.2.2"),
    ],
)
def test_an_ipv6_visitor_counts_by_their_64(monkeypatch, address, neighbour, stranger):
    monkeypatch.setattr(limits, "SIGN_INS", replace(limits.SIGN_INS, count=1))
    assert [guess("x", REMOTE_ADDR=each) for each in (address, neighbour, stranger)] == [
        401,
        429,
        401,
    ]


def test_every_form_that_asks_for_the_password_shares_five_guesses(member_client):
    paths = ["email", "export", "delete", "reauthenticate", "password/change"]
    for password, status in [("wrong", 200), (PASSWORD, 429)]:
        form = {"password": password, "oldpassword": password, "email": "new@example.org"}
        answers = [member_client.post(f"/accounts/{path}/", form) for path in paths]
        assert [answer.status_code for answer in answers] == [status] * 5
