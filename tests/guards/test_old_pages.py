"""No form undoes a later change, and Back shows nothing out of date."""

from datetime import date

import pytest
from django.contrib import admin
from django.test import Client
from django.utils import timezone

from crosshoc_site.common.admin import ReadOnly
from crosshoc_site.common.admin_edits import EditingAdmin
from crosshoc_site.common.edits import OUTDATED
from deck.models import DefaultAccess
from neocrush.chat.models import Silence
from neocrush.competition.models import Season
from neocrush.hub.club_forms import FORMS
from tests.guards.conftest import admin_models, admin_pages, filled, undone
from tests.guards.forms import edit_form
from tests.guards.routes import ROUTES
from tests.neocrush.clubs.conftest import client_of

# They have no field to edit, but for a concern's answer, which closes it and is given only once.
ADMINS_WITHOUT_EDITS = {"catalog.importjob", "catalog.possibleduplicate", "deck.concern"}
# The others add something, and replace nothing.
CLUB_FORMS_THAT_ADD = {"announcement", "thanks", "night", "championship", "hunt", "goal"}
CLUB_FORMS_THAT_ADD |= {"guild", "guild-match", "commentary"}
# In the admin, the first of these that a form has is changed, and else a box is ticked.
CHANGES = {"title": "Later", "name": "Later", "first_name": "Later", "access_instructions": "Later"}
CHANGES |= {"champion_credit_cents": "7", "until_0": "2030-01-01"}
BOXES = {"support.feedback": "is_handled"}


def saves(client, address, fields):
    return client.post(address, fields).status_code in (302, 303)


def check_old_form(client, address, name, value, action=None, old=None):
    """Two tabs are open, and the second saves a change before the first is sent as it was."""
    old, action = old or edit_form(client.get(address)), action or address
    assert old, address
    assert saves(client, action, old | {name: value}), address
    answer = client.post(action, old)
    assert OUTDATED in answer.text, address
    assert saves(client, action, edit_form(answer)), address
    assert edit_form(client.get(address))[name] == [value], address


def test_every_admin_that_edits_is_guarded():
    unguarded = {
        label
        for label, model in admin_models().items()
        if not isinstance(admin.site.get_model_admin(model), EditingAdmin | ReadOnly)
    }
    assert unguarded == ADMINS_WITHOUT_EDITS
    assert {name for name, form in FORMS.items() if not form.is_edit} == CLUB_FORMS_THAT_ADD


@pytest.mark.both_databases
def test_no_old_form_undoes_a_later_change(world, monkeypatch):
    monkeypatch.setattr("neocrush.community.mentoring.GAMES_TO_MENTOR", 1)
    Silence.objects.create(user=world.stranger, until=timezone.now())
    DefaultAccess.objects.get_or_create(pk=1)
    Season.objects.get_or_create(month=date(2020, 1, 1))
    staff, member = client_of(world.staff), client_of(world.member)
    for label, model in admin_models().items():
        if not isinstance(admin.site.get_model_admin(model), EditingAdmin):
            continue
        address = admin_pages(model)[2]
        fields = edit_form(staff.get(address))
        assert fields, label
        box = BOXES.get(label, "has_spoilers"), "on"
        change = next((each for each in CHANGES.items() if each[0] in fields), box)
        with undone():
            if label == "reviews.queuedreview":
                # Saving takes it out of the queue, so the change comes from elsewhere.
                model.objects.update(has_spoilers=True)
                assert OUTDATED in staff.post(address, fields).text
            else:
                check_old_form(staff, address, *change, old=fields)
    club, game = world.club.get_absolute_url(), world.game
    reviews = f"{game.get_absolute_url()}/reviews"
    check_old_form(member, reviews, "comment", "Later", f"/reviews/write/{game.pk}")
    check_old_form(member, "/accounts/profile/", "username", "later")
    check_old_form(member, "/neo-crush/settings", "volume", "15")
    check_old_form(member, f"/neo-crush/levels/{world.draft_id}/edit", "title", "Later")
    check_old_form(member, f"{club}/write/details", "description", "Later")
    check_old_form(member, f"{club}/write/offer", "text", "Later")
    check_old_form(member, f"{club}/write/broadcast", "title", "Later")


def test_no_page_with_a_token_or_a_members_state_is_stored(world, send):
    with_token = 0
    for line, who in ROUTES.items():
        method, address, _ = filled(line, world)
        if method != "GET" or address.startswith("/api") or address.endswith((".jpg", ".webp")):
            continue
        own = send("member" if "member" in who else "staff", method, address)
        assert "no-store" in own["Cache-Control"], address
        if "visitor" in who and b"csrf" in (page := send("visitor", method, address)).content:
            with_token += 1
            assert "no-store" in page["Cache-Control"], address
    assert with_token > 10
    for _ in ("drawn", "kept"):
        assert "Cache-Control" not in Client().get("/")
