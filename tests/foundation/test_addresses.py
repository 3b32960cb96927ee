"""Who holds a mail address, who can find that out, and who hears of changes."""

import re
from unittest.mock import patch

import pytest
from allauth.account.models import EmailAddress
from django.core.mail import send_mail
from django.core.management import call_command
from django.test import Client
from django_tasks_db.models import DBTaskResult
from pytest_django.asserts import assertContains

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.privacy.erasing import erase
from tests import PASSWORD
from tests.factories import Api

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]

ADDRESS = "owner@example.org"


def sign_up(name, email=ADDRESS):
    client = Client()
    form = {"username": name, "email": email, "password1": f"{PASSWORD}-{name}"}
    assert client.post("/accounts/signup/", form).url == "/"
    return client


def signed_in_as(name):
    login = {"email": ADDRESS, "password": f"{PASSWORD}-{name}"}
    return Api().post("/auth/login", login)["user"]["username"]


@pytest.fixture
def link_for(mailoutbox):
    def link_for(client):
        client.post("/accounts/verify/")
        return re.search(r"/accounts/confirm-email/\S+", mailoutbox[-1].body)[0]

    return link_for


def verified():
    return [row.user.username for row in EmailAddress.objects.filter(verified=True)]


def test_strangers_who_named_an_address_keep_its_owner_from_nothing(link_for, mailoutbox):
    for number in range(4):
        sign_up(f"stranger{number}")
    owner = sign_up("owner", ADDRESS.upper())
    owner.post(link_for(owner))
    assert (verified(), signed_in_as("owner")) == (["owner"], "owner")
    mailoutbox.clear()
    Client().post("/accounts/password/reset/", {"email": ADDRESS})
    [mail] = mailoutbox
    name, link = re.search(r"account (\w+):\n(\S+)", mail.body).groups()
    new = dict.fromkeys(["password1", "password2"], "another long phrase")
    client = Client()
    client.post(client.get(link).url, new)
    assert name == client.get("/api/auth/me").json()["username"] == "owner"


def test_opening_a_strangers_link_gives_them_nothing(link_for):
    link = link_for(sign_up("stranger"))
    assert Client().post(link).url.startswith("/accounts/login/")
    assertContains(sign_up("owner").post(link), "This link is for stranger", status_code=403)
    assert verified() == []


def test_only_the_mailbox_learns_that_an_address_has_an_account(link_for, mailoutbox):
    owner = sign_up("owner")
    owner.post(link_for(owner))
    second = sign_up("second")
    assert "as second with this address, which the account owner" in mailoutbox[-1].body
    assert signed_in_as("second") == "second"
    change = {"email": ADDRESS, "password": f"{PASSWORD}-third"}
    assert sign_up("third", "x@example.org").post("/accounts/email/", change).status_code == 302
    link = link_for(second)
    assertContains(second.get(link), "Another account has verified")
    second.post(link)
    assert verified() == ["owner"]


def test_a_reset_answers_alike_for_any_address(member, mailoutbox):
    answers = [
        [Client().post("/accounts/password/reset/", {"email": email}).status_code for _ in range(6)]
        for email in (member.email, "nobody@example.org")
    ]
    assert answers == [[302] * 5 + [429]] * 2
    assert [mail.to for mail in mailoutbox] == [[member.email]] * 5


def test_verification_mails_have_a_cooldown_and_a_mailbox_gets_five_an_hour(mailoutbox, clock):
    first = sign_up("first")
    first.post("/accounts/verify/")
    assertContains(first.post("/accounts/verify/"), "Try again in 2 minutes", status_code=429)
    clock.shift(120)
    for client in [first, *(sign_up(f"more{number}") for number in range(5))]:
        client.post("/accounts/verify/")
    assert sum("Verify" in mail.subject for mail in mailoutbox) == 5


def edit_in_admin(staff_client, user, **fields):
    form = {"username": user.username, "is_active": "on", "email": user.email}
    form |= {"date_joined_0": "2026-01-01", "date_joined_1": "10:00"}
    staff_client.post(f"/admin/accounts/user/{user.pk}/change/", form | fields)


def test_the_old_address_hears_of_a_new_one_but_not_what_it_is(staff_client, mailoutbox):
    client = sign_up("owner")
    for email in (ADDRESS.upper(), "second@example.org"):
        client.post("/accounts/email/", {"email": email, "password": f"{PASSWORD}-owner"})
    user = User.objects.get(username="owner")
    edit_in_admin(staff_client, user)
    edit_in_admin(staff_client, user, email="third@example.org")
    assert [mail.to for mail in mailoutbox] == [[ADDRESS], ["second@example.org"]]
    assert "The mail address was changed for the Crosshoc account owner" in mailoutbox[0].body
    assert "second@" not in mailoutbox[0].body


def test_a_new_password_is_mailed_however_it_was_set(
    member, member_client, staff_client, mailoutbox
):
    new = dict.fromkeys(["password1", "password2"], "another long phrase")
    member_client.post("/accounts/password/change/", new | {"oldpassword": PASSWORD})
    staff_client.post(
        f"/admin/accounts/user/{member.pk}/password/", new | {"usable_password": "true"}
    )
    with patch("getpass.getpass", return_value="a third long phrase"):
        call_command("changepassword", "member")
    told = ([member.email], "The password was changed for your Crosshoc account")
    assert [(mail.to, mail.subject) for mail in mailoutbox] == [told] * 3


def test_waiting_mail_goes_with_the_last_account_that_names_its_address(settings):
    sign_up("owner"), sign_up("squatter")
    settings.EMAIL_BACKEND = "crosshoc_site.foundation.notifications.mail.QueueBackend"
    send_mail("Receipt", "", None, [ADDRESS])
    waiting = []
    for name in ("squatter", "owner"):
        erase(User.objects.get(username=name))
        waiting.append(DBTaskResult.objects.count())
    assert waiting == [1, 0]
