import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image
from pytest_django.asserts import assertContains

from crosshoc_site.foundation.accounts.models import ApiToken, User
from tests import PASSWORD
from tests.factories import Api, picture_file

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]

NEWCOMER = {"username": "Nova", "email": "nova@example.org", "password": PASSWORD}


def with_token(token):
    api = Api()
    api.client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    return api


def test_register_then_me_then_logout(visitor_api):
    registered = visitor_api.post("/auth/register", NEWCOMER, 201)
    api = with_token(registered["token"])
    assert api.get("/auth/me") == registered["user"]
    assert registered["user"].items() >= {"id": User.objects.get().pk, "username": "Nova"}.items()
    assert registered["token"] not in str(ApiToken.objects.values())
    api.post("/auth/logout", status=204)
    api.get("/auth/me", 401)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("username", "MEMBER"),
        ("username", "<b>"),
        ("username", "a@b"),
        ("username", "x" * 31),
        ("username", "a\0"),
        ("username", 5),
        ("email", "nonsense"),
        ("password", "password"),
        ("password", "\ud800" * 9),
    ],
)
def test_a_wrong_registration_names_its_field(visitor_api, member, field, value):
    error = visitor_api.post("/auth/register", NEWCOMER | {field: value}, 422)
    assert list(error["fields"]) == [field]
    assert User.objects.count() == 1


@pytest.mark.parametrize("name", [{"username": "Member"}, {"email": "MEMBER@example.org"}])
def test_login_by_either_name(visitor_api, member, name):
    assert visitor_api.post("/auth/login", name | {"password": PASSWORD})["user"]["id"] == member.pk
    visitor_api.post("/auth/login", name | {"password": "wrong"}, 401)


@pytest.mark.parametrize(
    "change",
    [lambda user: user.set_password("other"), lambda user: setattr(user, "is_active", False)],
)
def test_a_new_password_or_a_shut_account_ends_its_tokens(api, member, change):
    change(member)
    member.save()
    api.get("/auth/me", 401)
    Api().post("/auth/login", {"username": "member", "password": PASSWORD}, 401)


def test_a_stronger_hash_of_the_same_password_ends_no_token(api, member, settings, visitor_api):
    stronger = "django.contrib.auth.hashers.ScryptPasswordHasher"
    settings.PASSWORD_HASHERS = [stronger, *settings.PASSWORD_HASHERS]
    visitor_api.post("/auth/login", {"username": member.username, "password": PASSWORD})
    assert User.objects.get(pk=member.pk).password.startswith("scrypt")
    assert api.get("/deck")["leases"] == []


def test_the_cookie_needs_its_csrf_token(member):
    client = Client(enforce_csrf_checks=True)
    client.force_login(member)
    client.get("/feedback")
    assert client.get("/api/auth/me").status_code == 200
    assert client.post("/api/auth/logout").json()["error"]["code"] == "not_allowed"
    token = {"X-CSRFToken": client.cookies["csrftoken"].value}
    assert client.post("/api/auth/logout", headers=token).status_code == 204
    assert client.get("/api/auth/me").status_code == 401


@pytest.mark.parametrize(("target", "landing"), [("/deck", "/deck"), ("https://example.org/", "/")])
def test_signing_in_returns_to_pages_of_this_site_only(client, member, target, landing):
    form = {"login": "member", "password": PASSWORD, "next": target}
    assert client.post("/accounts/login/", form).url == landing


def test_the_admin_signs_in_through_the_sites_page(client):
    assert client.get("/admin/", follow=True).redirect_chain[-1][0].startswith("/accounts/login/")


def test_a_password_is_reset_by_a_link_to_the_sites_own_address(client, member, mailoutbox):
    form = {"email": member.email, "next": "/deck"}
    asked = client.post("/accounts/password/reset/", form, headers={"host": "localhost"})
    assertContains(client.get(asked.url), "Check your mail")
    path = re.search(r"http://127\.0\.0\.1:8000(/\S+)", mailoutbox[0].body)[1]
    form_url = client.get(path).url
    done = client.post(form_url, {"password1": "fresh-walnut-7", "password2": "fresh-walnut-7"})
    assert done.url == "/deck"
    member.refresh_from_db()
    assert member.check_password("fresh-walnut-7")
    assertContains(Client().get(path, follow=True), "This link no longer works")


def test_a_new_mail_address_replaces_the_old_one_everywhere(client, visitor_api):
    visitor_api.post("/auth/register", NEWCOMER, 201)
    client.force_login(User.objects.get())
    client.post("/accounts/email/", {"email": "New@example.org", "password": PASSWORD})
    signed_in = visitor_api.post("/auth/login", {"email": "new@example.org", "password": PASSWORD})
    assert signed_in["user"]["email"] == "new@example.org"
    visitor_api.post("/auth/login", NEWCOMER | {"username": ""}, 401)


@pytest.mark.parametrize(
    ("email", "password", "message"),
    [
        ("nonsense", PASSWORD, "valid email"),
        ("new@example.org", "wrong", "not your password"),
    ],
)
def test_a_refused_mail_address_leaves_the_old_one(
    member_client, member, friend, email, password, message
):
    response = member_client.post("/accounts/email/", {"email": email, "password": password})
    assertContains(response, message)
    member.refresh_from_db()
    assert member.email == "member@example.org"


def test_an_avatar_is_cropped_stripped_and_replaced(
    member_client, member, django_capture_on_commit_callbacks
):
    exif = Image.Exif()
    exif[0x010F] = "Secret camera"
    member_client.post(
        "/accounts/profile/", {"username": "member", "picture": picture_file(exif=exif)}
    )
    member.refresh_from_db()
    stored = member.avatar.name
    with member.avatar.open() as file:
        assert b"Secret" not in file.read()
    assert (member.avatar.width, member.avatar.height) == (256, 256)

    with django_capture_on_commit_callbacks(execute=True):
        member_client.post("/accounts/profile/", {"username": "Member", "mascot": "frog"})
    member.refresh_from_db()
    assert (member.username, member.avatar_url) == ("Member", "/static/img/avatars/frog.svg")
    assert not member.avatar.storage.exists(stored)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"username": "FRIEND"}, "already exists"),
        ({"picture": SimpleUploadedFile("a.png", b"<script>")}, "no picture that we can read"),
        ({"picture": SimpleUploadedFile("a.png", b"0" * (10 * 2**20 + 1))}, "10 MB at most"),
    ],
)
def test_a_wrong_profile_is_explained_and_not_saved(member_client, member, friend, fields, message):
    assertContains(member_client.post("/accounts/profile/", {"username": "new"} | fields), message)
    member.refresh_from_db()
    assert member.username == "member"


@pytest.mark.parametrize("shown", ["groups__isnull=True", "is_staff__exact=0"])
def test_a_curator_is_made_from_a_filtered_list(staff_client, member, shown):
    action = {"action": "make_curators", "_selected_action": member.pk}
    staff_client.post(f"/admin/accounts/user/?{shown}", action)
    member.refresh_from_db()
    assert (member.is_staff, member.groups.get().name) == (True, "Curator")
