import re
import time
from base64 import b32decode

import pytest
from allauth.mfa.models import Authenticator
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.test import Client
from pytest_django.asserts import assertContains

from tests import PASSWORD


def code_for(key):
    return TOTP(b32decode(key), 6, SHA1(), 30).generate(time.time()).decode()


def shown_key(client):
    return re.search(r'id="key">(\w+)', client.get("/accounts/2fa/totp/activate/").text)[1]


def wrong_code(key):
    return f"{(int(code_for(key)) + 1) % 10**6:06}"


def sign_in(name, start="/accounts/login/"):
    client = Client()
    form_at = client.get(start, follow=True).request
    address = f"{form_at['PATH_INFO']}?{form_at['QUERY_STRING']}"
    return client, client.post(address, {"login": name, "password": PASSWORD}, follow=True)


@pytest.fixture
def key(staff, clock, django_capture_on_commit_callbacks):
    staff.client = client = sign_in("staff")[0]
    assertContains(client.get("/accounts/profile/"), "/accounts/2fa/")
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    key = shown_key(client)
    # A reload, and a slip, leave the key that was scanned.
    client.post("/accounts/2fa/totp/activate/", {"code": wrong_code(key)})
    assert shown_key(client) == key
    with django_capture_on_commit_callbacks(execute=True):
        codes = client.post("/accounts/2fa/totp/activate/", {"code": code_for(key)}, follow=True)
    assertContains(codes, "Recovery codes")
    staff.recovery_code = re.search(r"<li>(\d+)</li>", codes.text)[1]
    clock.shift(120)
    return key


def test_the_admin_opens_only_after_the_second_factor(key):
    client, asked = sign_in("staff", "/admin/")
    assertContains(asked, "Enter your code")
    assert client.get("/admin/").status_code == 302
    assertContains(
        client.post("/accounts/2fa/authenticate/", {"code": wrong_code(key)}), "Incorrect"
    )
    assert client.post("/accounts/2fa/authenticate/", {"code": code_for(key)}).url == "/admin/"
    assert client.get("/admin/").status_code == 200


def test_the_admins_own_form_signs_nobody_in(staff, client):
    client.post("/admin/login/", {"username": "staff", "password": PASSWORD})
    assert client.get("/admin/").status_code == 302


def test_the_api_asks_for_a_code_and_takes_each_once(key, staff, visitor_api):
    login = {"username": "staff", "password": PASSWORD}
    assert visitor_api.post("/auth/login", login, 401)["code"] == "code_needed"
    for code in (code_for(key), staff.recovery_code):
        assert visitor_api.post("/auth/login", login | {"code": code})["token"]
        assert visitor_api.post("/auth/login", login | {"code": code}, 401)["code"] == "bad_code"


def test_codes_cannot_be_guessed_at_length(key, visitor_api):
    login = {"username": "staff", "password": PASSWORD}
    for _ in range(5):
        visitor_api.post("/auth/login", login | {"code": wrong_code(key)}, 401)
    visitor_api.post("/auth/login", login | {"code": code_for(key)}, 429)


def test_a_reset_link_is_no_way_round_it(key, staff, client, mailoutbox):
    client.post("/accounts/password/reset/", {"email": staff.email})
    form_at = client.get(re.search(r"/accounts/password/reset/key/\S+", mailoutbox[-1].body)[0]).url
    new = dict.fromkeys(["password1", "password2"], "another long phrase")
    assertContains(client.post(form_at, new, follow=True), "Enter your code")
    assert client.get("/admin/").status_code == 302


def test_the_pages_limit_codes_too(key):
    client, _ = sign_in("staff")
    for _ in range(5):
        client.post("/accounts/2fa/authenticate/", {"code": wrong_code(key)})
    refused = client.post("/accounts/2fa/authenticate/", {"code": code_for(key)})
    assertContains(refused, "too many wrong attempts", status_code=429)


def test_each_change_is_mailed_and_a_second_set_up_has_a_new_key(
    key, staff, mailoutbox, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        staff.client.post("/accounts/2fa/recovery-codes/generate/")
    staff.client.post("/accounts/2fa/totp/deactivate/")
    assert [mail.subject.removesuffix(" for your Crosshoc account") for mail in mailoutbox] == [
        "Two-factor sign-in was turned on",
        "New recovery codes were made",
        "Two-factor sign-in was turned off",
    ]
    assert shown_key(staff.client) != key


def test_the_member_hears_when_staff_turn_it_off(key, staff, mailoutbox):
    rows = list(Authenticator.objects.values_list("pk", flat=True))
    action = {"action": "delete_selected", "_selected_action": rows, "post": "yes"}
    staff.client.post("/admin/mfa/authenticator/", action)
    assert not Authenticator.objects.exists()
    assert (mailoutbox[-1].to, "turned off" in mailoutbox[-1].body) == ([staff.email], True)
