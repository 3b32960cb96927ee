"""Every form of the site, sent a second time as a browser resends it."""

import re
from urllib.parse import urlencode

import pytest
from django.db import connection
from django.middleware.csrf import get_token
from django.test import Client, RequestFactory
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from neocrush.matches.models import Match
from tests.guards.conftest import filled, undone
from tests.guards.routes import ROLES, ROUTES
from tests.neocrush.clubs.test_rights import FILLED

FORM = "application/x-www-form-urlencoded"


def on_a_page(client):
    """The field that a form on a newly loaded page has."""
    request = RequestFactory().get("/")
    if "csrftoken" in client.cookies:
        request.META["CSRF_COOKIE"] = client.cookies["csrftoken"].value
    field = f"csrfmiddlewaretoken={get_token(request)}"
    client.cookies["csrftoken"] = request.META["CSRF_COOKIE"]
    return field


def test_the_second_sending_writes_nothing_and_leads_to_the_same_place(world, send):
    forms = {line: who for line, who in ROUTES.items() if re.match("POST /(?!api/)", line) and who}
    for name, (_, fields) in FILLED.items():
        address = reverse(f"neocrush:{name}", args=[world.club.pk])
        forms[f"POST {address} {urlencode(fields)}"] = {"member"}
    done = 0
    for line, who in forms.items():
        _, address, body = filled(line, world)
        client = Client(enforce_csrf_checks=True)
        client.cookies.load(
            send.cookies["member" if "member" in who else min(who, key=ROLES.index)]
        )
        body += f"&{on_a_page(client)}"
        with undone():
            first = client.post(address, body, FORM)
            if first.status_code not in (302, 303):
                continue
            with CaptureQueriesContext(connection) as queries:
                second = client.post(address, body, FORM)
        assert (second["Location"], len(queries)) == (first["Location"], 0), line
        done += 1
    assert done > len(forms) * 3 // 4


@pytest.mark.usefixtures("db", "clock")
def test_a_visitors_double_click_gives_one_game_and_its_session():
    first, second = Client(), Client()
    body = f"mode=practice&{on_a_page(first)}"
    second.cookies.load({"csrftoken": first.cookies["csrftoken"].value})
    places = [each.post("/neo-crush/games", body, FORM).url for each in (first, second)]
    assert places == [Match.objects.get().get_absolute_url()] * 2
    assert second.get(places[1]).context["seat"]


@pytest.mark.usefixtures("clock")
def test_a_new_page_or_another_form_in_between_makes_it_a_new_wish(member_client):
    def play(body):
        return member_client.post("/neo-crush/games", body, FORM).url

    body = f"mode=practice&{on_a_page(member_client)}"
    games = [play(body), play(f"mode=practice&{on_a_page(member_client)}"), play(body), play(body)]
    assert (len(set(games)), games[2]) == (3, games[3])
