import re
from itertools import cycle, islice
from urllib.parse import urlsplit

import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from django.contrib import messages
from django.urls import URLResolver, get_resolver, resolve

from crosshoc_site.api import api
from crosshoc_site.server import sockets
from tests.guards.conftest import admin_models, admin_pages, filled
from tests.guards.routes import ADMIN_MODELS, ROLES, ROUTES, SOCKETS

MODEL_PAGE = r"admin/\w+/\w+/(add/|<path:object_id>/(\w+/)?)?(?<!password/)"
WITHOUT_CSRF_TOKEN = {"/display", "/stripe/webhook", "/api/auth/register", "/api/auth/login"}
# What these say of the member's own state is no question of rights.
REFUSED_ON_OTHER_GROUNDS = ("cart is empty", "no longer renew", "no card", "No card")


def patterns(found, start=""):
    for each in found:
        route = start + str(each.pattern).removeprefix("^" if start else "")
        yield from patterns(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def gets_through(response):
    said = messages.get_messages(response.wsgi_request)
    refusals = [str(each) for each in said if each.level == messages.ERROR]
    return not (
        response.status_code in (400, 401, 403, 404, 503)
        or "/login/" in response.get("Location", "")
        or any(not any(map(text.__contains__, REFUSED_ON_OTHER_GROUNDS)) for text in refusals)
    )


def test_every_route_is_classified(world):
    asked = [filled(line, world)[:2] for line in ROUTES]
    classified = {(method, resolve(urlsplit(address).path).route) for method, address in asked}
    routes = {r for r in patterns(get_resolver().url_patterns) if not re.fullmatch(MODEL_PAGE, r)}
    assert routes - {route for _, route in classified} == set()
    assert admin_models().keys() == ADMIN_MODELS.keys()
    operations = {
        (method.upper(), re.sub(r"\{\w+\}", "*", path[1:]))
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method in methods
    }
    assert operations - {(m, re.sub(r"<[\w:]+>", "*", route)) for m, route in classified} == set()
    assert len(sockets.routes) == len({line.partition("{")[0] for line in SOCKETS})


@pytest.mark.slow
def test_who_gets_through_each_route(world, send):
    wrong = {}
    for line, allowed in ROUTES.items():
        request = filled(line, world)
        answers = {role: send(role, *request) for role in ROLES}
        statuses = {role: answer.status_code for role, answer in answers.items()}
        through = {role for role, answer in answers.items() if gets_through(answer)}
        if through != allowed or {405, 500} & set(statuses.values()):
            wrong[line] = {role: statuses[role] for role in through ^ allowed} or statuses
    assert not wrong, "\n".join(map(str, wrong.items()))


@pytest.mark.slow
def test_who_gets_into_each_model_of_the_admin(send):
    for label, model in admin_models().items():
        listing, *others = admin_pages(model)
        allowed = ADMIN_MODELS[label]
        assert {role for role in ROLES if gets_through(send(role, "GET", listing))} == allowed, (
            label
        )
        for address in others:
            for role in set(ROLES) - allowed:
                assert send(role, "GET", address).status_code != 200, (role, address)


def test_who_may_open_each_socket(world, send, monkeypatch):
    # Channels would close the connection that holds this test's transaction.
    monkeypatch.setattr("channels.db.close_old_connections", lambda: None)

    @async_to_sync
    async def opens(path, role, origin="http://localhost"):
        cookie = "; ".join(map("=".join, send.cookies[role].items()))
        headers = [(b"cookie", cookie.encode()), (b"origin", origin.encode())]
        scope = {"type": "websocket", "path": path, "headers": [*headers, (b"host", b"localhost")]}
        socket = ApplicationCommunicator(sockets.sockets, scope)
        await socket.send_input({"type": "websocket.connect"})
        answer = await socket.receive_output(30)
        await socket.send_input({"type": "websocket.disconnect", "code": 1000})
        await socket.wait(30)
        return answer["type"] == "websocket.accept"

    for line, allowed in SOCKETS.items():
        path = line.format(w=world)
        assert {role for role in ROLES if opens(path, role)} == allowed, line
        from_elsewhere = {role for role in ROLES if opens(path, role, "https://elsewhere.example")}
        assert from_elsewhere == allowed & {"visitor"}, line


@pytest.mark.parametrize("role", ["member", "guest"])
def test_a_cookie_alone_changes_nothing(world, send, role):
    for line in ROUTES:
        method, address, body = filled(line, world)
        # The signature in an unsubscribe link is the proof, and a cookie adds nothing to it.
        if address not in {*WITHOUT_CSRF_TOKEN, world.unsubscribe_url} and (
            method != "GET" or "/api/" not in address
        ):
            method = "POST" if method == "GET" else method
            answer = send(role, method, address, body, enforce_csrf_checks=True)
            assert answer.status_code in (401, 403), line


@pytest.mark.slow
def test_no_route_redirects_off_the_site(world, send, soak):
    aways = cycle(["//elsewhere.example", "/%5Celsewhere.example"])
    for line in ROUTES:
        method, address, body = filled(line, world)
        for away in islice(aways, soak(2, 1)):
            lures = f"next={away}&back={away}"
            lured = address + ("&" if "?" in address else "?") + lures
            referer = {"Referer": "https://elsewhere.example/"}
            answer = send("member", method, lured, f"{body}&{lures}", headers=referer)
            for header in ("Location", "HX-Redirect"):
                assert "elsewhere" not in answer.get(header, "").partition("?")[0], line
