"""The page, and the checks that ask no other server."""

import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from catalog.models import Status
from crosshoc_site.demo.removal import remove_demo
from crosshoc_site.foundation.shop.models import Shop
from crosshoc_site.operations.backups import latest
from crosshoc_site.support.models import Policy
from deck.models import DefaultAccess
from tests.factories import buy, make_game, make_user, stock

OWN_WORDS = "Write to <desk@attic.games> within 14 days [1]. See [the law](https://law.example)."


def test_the_page_comes_before_any_server_is_asked(staff_client, stripe):
    page = staff_client.get("/admin/launch/")
    assert stripe.reads == []
    assertContains(page, "3 not checked yet")
    for way in ("hx-get", "href"):
        assertContains(page, f'{way}="/admin/launch/?all"')
    assert not re.search("hx-get|not checked", staff_client.get("/admin/launch/?all").text)


def test_neo_crush_alone_needs_nothing_of_the_store(staff_client, expect, settings, stripe):
    settings.HAS_STORE = False
    Shop.objects.update(name="Attic")
    Policy.objects.exclude(slug="refunds").update(text=OWN_WORDS)
    expect("Shop details", "Passed")
    expect("Policies", "Passed")
    for words in ("Stripe", "Webhook", "Games to lease", "Test payments"):
        assertNotContains(staff_client.get("/admin/launch/?all"), words)
    assert stripe.reads == []


def test_the_shop_needs_its_name_and_address(expect):
    expect("Shop details", "Failed", "still called Crosshoc", "no legal address")
    Shop.objects.update(name="<Attic>")
    expect("Shop details", "Failed", "no legal address")
    Shop.objects.update(legal_address="Attic Ltd\nLeeds")
    assert "<Attic>" not in expect("Shop details", "Passed", "Attic Ltd, Leeds")


@pytest.mark.both_databases
def test_each_game_needs_something_to_hand_over(expect):
    make_game("Sample", is_sample=True)
    make_game("Draft", status=Status.DRAFT)
    expect("Games to lease", "Failed", "None of your own")
    stock(make_game("Stocked"), "A-KEY")
    make_game("Linked", access_url="https://attic.example/play")
    expect("Games to lease", "Passed")
    for title in "ABCD":
        make_game(title)
    expect("Games to lease", "Failed", ": A, B, C and 1 more.")
    DefaultAccess.objects.create(pk=1, access_instructions="Come to the desk.")
    expect("Games to lease", "Passed")


def test_a_policy_is_the_sample_until_it_is_really_rewritten(expect):
    terms = Policy.objects.get(slug="terms")
    terms.text = terms.text.replace("\n", "\r\n") + " Attic Ltd."
    terms.save()
    titles = ("Terms", "Privacy Policy", "Refund Policy")
    expect("Policies", "Failed", *(f"{title}: still the sample" for title in titles))
    Policy.objects.update(text=OWN_WORDS)
    expect("Policies", "Passed")
    for left in ("[Company name]", "{{ shop }}", "TODO", "Lorem ipsum", "example.com"):
        Policy.objects.filter(slug="privacy").update(text=f"We are {left}, of Leeds.")
        expect("Policies", "Failed", f"Privacy Policy: has the placeholder “{left}”")
    terms.delete()
    expect("Policies", "Failed", "Terms: empty")


def test_the_command_that_the_page_names_clears_the_leftovers(expect, settings, member):
    buy(member, make_game(is_sample=True))
    make_user("demo-staff", is_sample=True)
    settings.DEMO = True
    expect("Demo content", "Failed", "without `--demo`")
    expect("Test payments", "Failed", "CROSSHOC_TEST_PAYMENTS")
    settings.DEMO = settings.TEST_PAYMENTS = False
    expect("Demo content", "Failed", "games (1), accounts (1).", "remove_demo")
    expect("Test payments", "Failed", "left: 1", "remove_demo")
    remove_demo()
    expect("Demo content", "Passed")
    expect("Test payments", "Passed")


def test_the_address_has_to_be_public_and_safe(expect, settings):
    expect("Public address", "Failed", "only on this machine")
    settings.SITE_URL = "http://attic.example"
    expect("Public address", "Failed", "without encryption")
    settings.SITE_URL = "https://attic.example"
    expect("Public address", "Passed")
    settings.DEBUG = True
    expect("Public address", "Failed", "CROSSHOC_DEBUG")


def test_a_backup_has_to_be_recent_and_elsewhere(expect, settings, clock):
    expect("Last backup", "Failed", "never", "crosshoc backup FILE")
    made_at = timezone.now().isoformat()
    latest.note(settings.DATA_DIR / "site.zip", made_at)
    expect("Last backup", "Failed", "in the data folder")
    latest.note(Path("/backups/site.zip"), made_at)
    expect("Last backup", "Passed", "/backups/site.zip")
    clock.shift(timedelta(days=3))
    expect("Last backup", "Failed", "days ago")
    latest.note(Path("/backups/site.zip"), made_at, was_restored=True)
    expect("Last backup", "Failed", "restored here, made 3")
    for damaged in ("", "[]", '{"at": "", "file": "", "was_restored": true}'):
        latest.marker().write_text(damaged)
        expect("Last backup", "Could not tell", "cannot be read")


def test_a_note_that_cannot_be_written_only_warns(settings, caplog):
    settings.DATA_DIR /= "missing"
    latest.note(Path("site.zip"), timezone.now().isoformat())
    assert "will not know of this backup" in caplog.text
