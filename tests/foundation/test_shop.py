import re
from itertools import product

import pytest
from django.core.files.storage import default_storage
from pytest_django.asserts import assertContains

from crosshoc_site.foundation.shop import colours
from crosshoc_site.foundation.shop.models import Shop
from tests.factories import buy, make_game, picture_file

pytestmark = pytest.mark.usefixtures("db", "clock")

ADDRESS = "/admin/shop/shop/1/change/"
DETAILS = {"name": "Moss & Co", "accent": "#1a237e", "legal_address": "Moss Ltd\r\n1 Lane"}


def test_the_shops_details_show_at_once_on_every_kind_of_page(client, staff_client):
    client.get("/")
    staff_client.post(ADDRESS, DETAILS | {"logo": picture_file()})
    logo = Shop.read().logo.url
    pages = [client.get(each) for each in ("/", "/neo-crush", "/accounts/login/", "/nowhere")]
    pages += [staff_client.get("/admin/"), type(client)(enforce_csrf_checks=True).post("/feedback")]
    for page in pages:
        assert re.search(r"<title>[^<]*Moss &amp; Co", page.text)
        assert ("Crosshoc" in page.text, logo in page.text) == (False, True)
        assert "--accent:#1a237e" in page.text
    assertContains(pages[0], "Moss Ltd · 1 Lane")


def test_every_mail_is_the_shops(client, member, member_client, mailoutbox):
    Shop.objects.update(**DETAILS)
    buy(member, make_game())
    client.post("/accounts/password/reset/", {"email": member.email})
    member_client.post("/accounts/verify/")
    assert len(mailoutbox) == 3
    for mail in mailoutbox:
        assert "Moss & Co" in mail.subject
        assert mail.body.strip().endswith("\nMoss & Co\nMoss Ltd\n1 Lane")
        assert "Crosshoc" not in mail.subject + mail.body


def test_a_logo_that_is_replaced_is_deleted(staff_client, django_capture_on_commit_callbacks):
    staff_client.post(ADDRESS, DETAILS | {"logo": picture_file()})
    first = Shop.read().logo.name
    with django_capture_on_commit_callbacks(execute=True):
        staff_client.post(ADDRESS, DETAILS | {"logo-clear": "on"})
    assert (default_storage.exists(first), Shop.read().logo.name) == (False, "")


def test_any_accent_is_readable():
    assert colours.contrast(colours.BLACK, colours.WHITE) == pytest.approx(21)
    assert colours.contrast((119, 119, 119), colours.WHITE) == pytest.approx(4.48, abs=0.01)
    for parts in product(range(0, 256, 51), repeat=3):
        made = colours.palette(f"#{bytes(parts).hex()}")
        pairs = [("on-accent", parts), ("link-on-dark", colours.DARK_THEME)]
        pairs += [("link-on-light", colours.LIGHT_THEME)]
        assert min(colours.contrast(made[name], behind) for name, behind in pairs) >= 4.5
