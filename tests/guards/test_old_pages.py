"""No form undoes a later change, and Back shows nothing out of date."""

from datetime import date

import pytest
from django.contrib import admin
from django.test import Client
from django.urls import resolve, reverse
from django.utils import timezone

from crosshoc_site.foundation.admin.edits import EditingAdmin
from crosshoc_site.foundation.admin.mixins import ReadOnly
from crosshoc_site.foundation.notifications.models import OptOut, Subject
from crosshoc_site.foundation.web.edits import OUTDATED, SEEN
from deck.models import DefaultAccess
from neocrush.chat.models import Silence
from neocrush.ranked.models import Season
from tests.guards.conftest import admin_models, admin_pages, filled, undone
from tests.guards.forms import Forms, edit_form
from tests.guards.routes import ROUTES
from tests.neocrush.clubs.conftest import client_of
from tests.neocrush.clubs.test_rights import FILLED

# They have no field to edit, but for a problem's answer, which closes it and is given only once.
ADMINS_WITHOUT_EDITS = {"catalog.importjob", "catalog.possibleduplicate", "deck.orderproblem"}
# The others add something, and replace nothing.
CLUB_FORMS_THAT_ADD = {"announce", "thank_member", "add_commentary", "new_night", "new_hunt"}
CLUB_FORMS_THAT_ADD |= {"new_goal", "new_championship", "new_guild", "new_guild_match"}
CLUB_FORMS_THAT_ADD |= {"new_club_arena"}
# This one replaces only what no page shows.
CLUB_FORMS_THAT_ADD |= {"connect_discord"}
# Any other form with a field carries `seen`, unless it replaces nothing that its page showed.
NO_EDITS = {"account_login", "account_signup", "account_reauthenticate", "mfa_reauthenticate"}
NO_EDITS |= {"account_email", "account_change_password", "account_reset_password", "export_account"}
NO_EDITS |= {"delete_account", "feedback", "lease", "receipt", "report_review"}
NO_EDITS |= {"thread", "write_about_order", "lists", "choose_lists", "follow"}
NO_EDITS |= {f"neocrush:new_{each}" for each in ("game", "level", "tournament", "arena", "club")}
NO_EDITS |= {"neocrush:announce_in_arena", "neocrush:rename_guest"}
NO_EDITS |= {
    f"neocrush:{each}" for each in ("report_level", "invite_to_guild", *CLUB_FORMS_THAT_ADD)
}
MEMBERS_CHANGES = {"title": "Later", "description": "Later", "comment": "Later", "text": "Later"}
MEMBERS_CHANGES |= {"username": "later", "volume": "15", "turn": "on", "name": "Later"}
# In the admin, the first of these that a form has is changed, and else a box is ticked.
CHANGES = {"title": "Later", "name": "Later", "first_name": "Later", "access_instructions": "Later"}
CHANGES |= {"platform": "Later", "most_uses": "7", "client_id": "Later"}
CHANGES |= {"champion_credit_cents": "7.25", "until_0": "2030-01-01"}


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
    forms = {name: resolve(reverse(f"neocrush:{name}", args=[1])).kwargs for name in FILLED}
    assert {
        name for name, each in forms.items() if not each["form_class"].is_edit
    } == CLUB_FORMS_THAT_ADD


def test_no_old_form_of_the_admin_undoes_a_later_change(world):
    Silence.objects.create(user=world.stranger, until=timezone.now())
    DefaultAccess.objects.get_or_create(pk=1)
    Season.objects.get_or_create(month=date(2020, 1, 1))
    staff = client_of(world.staff)
    for label, model in admin_models().items():
        if not isinstance(admin.site.get_model_admin(model), EditingAdmin):
            continue
        address = admin_pages(model)[2]
        fields = edit_form(staff.get(address))
        assert fields, label
        box = "has_spoilers", "on"
        change = next((each for each in CHANGES.items() if each[0] in fields), box)
        with undone():
            if label == "reviews.queuedreview":
                # Saving takes it out of the queue, so the change comes from elsewhere.
                model.objects.update(has_spoilers=True)
                assert OUTDATED in staff.post(address, fields).text
            else:
                check_old_form(staff, address, *change, old=fields)


@pytest.mark.slow
def test_no_form_on_any_other_page_undoes_a_later_change(world, pages, monkeypatch):
    monkeypatch.setattr("neocrush.activities.services.mentoring.GAMES_TO_MENTOR", 1)
    OptOut.objects.create(user=world.member, subject=Subject.TURN)
    offer = f"{world.club.get_absolute_url()}/mentors/offer"
    edits, others = {offer: ("member", offer, ["text"])}, set()
    for role, address, page in pages:
        for action, fields in Forms(address, page.text).posted_with_input():
            if action.startswith("/admin/"):
                continue
            if SEEN in fields:
                edits[action] = role, address, fields
            else:
                others.add(resolve(action).view_name)
    assert others == NO_EDITS
    assert len(edits) >= 8
    for action, (role, address, fields) in edits.items():
        name = next((each for each in MEMBERS_CHANGES if each in fields), None)
        assert name, f"MEMBERS_CHANGES needs a change for {action}"
        client = client_of(getattr(world, role))
        check_old_form(client, address, name, MEMBERS_CHANGES[name], action)


@pytest.mark.slow
def test_no_page_with_a_token_or_a_members_state_is_stored(world, send):
    with_token = 0
    for line, who in ROUTES.items():
        method, address, _ = filled(line, world)
        is_picture = address.endswith((".jpg", ".png", ".webp"))
        if method != "GET" or address.startswith("/api") or is_picture:
            continue
        own = send("member" if "member" in who else "staff", method, address)
        assert "no-store" in own["Cache-Control"], address
        if "visitor" in who and b"csrf" in (page := send("visitor", method, address)).content:
            with_token += 1
            assert "no-store" in page["Cache-Control"], address
    assert with_token > 10
    for _ in ("drawn", "kept"):
        assert "Cache-Control" not in Client().get("/")
