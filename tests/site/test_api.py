import re
from itertools import product
from uuid import uuid4

import pytest

pytestmark = pytest.mark.usefixtures("db", "clock")

ODD_BODIES = [
    b"",
    b"{",
    b"[]",
    b"null",
    b'"x"',
    b"\xff\xfe",
    b"[" * 100_000,
    b'{"seq": 1e999}',
    b"9" * 5000,
]


def routes(api, method):
    paths = api.get("/openapi.json")["paths"]
    found = [path.removeprefix("/api") for path, methods in paths.items() if method in methods]
    return [
        re.sub(r"\{(\w+)\}", lambda name, path=path: _value_for(name[1], path), path)
        for path in found
    ]


def _value_for(name, path):
    is_uuid = name == "tournament_id" or (name == "game_id" and "neo-crush" in path)
    return str(uuid4()) if is_uuid else "join" if name == "action" else "1"


def test_every_field_in_the_schema_is_camel_case(visitor_api):
    schemas = visitor_api.get("/openapi.json")["components"]["schemas"].values()
    names = {name for schema in schemas for name in schema.get("properties", {})}
    assert "monthlyPriceCents" in names
    assert [name for name in names if "_" in name] == []


def test_only_signing_up_and_in_can_be_posted_by_a_visitor(visitor_api):
    closed = set(routes(visitor_api, "post")) - {"/auth/register", "/auth/login"}
    assert {visitor_api.post(path, status=401)["code"] for path in closed} == {"not_signed_in"}


def test_an_odd_body_gets_a_clear_error_from_every_route(api):
    # Those two read no body.
    paths = set(routes(api, "post")) - {"/auth/logout", "/neo-crush/queue"}
    assert "/deck" in paths
    for path, body in product(sorted(paths), ODD_BODIES):
        response = api.client.post(f"/api{path}", body, "application/json")
        assert response.status_code in (404, 422), (path, body[:12])
        assert response.json()["error"]["message"]


def test_unknown_routes_and_methods_answer_in_the_error_shape(api):
    assert api.get("/nothing", 404)["code"] == api.get("/games/", 404)["code"] == "not_found"
    assert api.get("/neo-crush/games/not-a-uuid", 404)["code"] == "not_found"
    assert api.post("/games", status=405)["code"] == "wrong_method"


def test_a_wrong_token_is_refused_even_where_none_is_needed(client):
    assert client.get("/api/games", headers={"Authorization": "Bearer wrong"}).status_code == 401
