"""The API keeps every operation of its released OpenAPI document."""

import json
from collections import Counter

import pytest
from django.urls import get_resolver

from crosshoc_site.foundation.web.schemas import Input, Output
from tests.factories import add_reviews, make_game
from tests.promises.breaks import assert_announced
from tests.promises.openapi import breaks_between
from tests.promises.release import SEEN, unpacked

RELEASED = unpacked("openapi.json")


def test_the_document_has_only_grown(client, db):
    today = client.get("/api/openapi.json").json()
    assert_announced(breaks_between(json.loads(RELEASED), today))


def test_no_two_schemas_share_a_name():
    """The document keeps one of each name, and would describe the other's routes wrongly."""

    def descendants(kind):
        return {each for child in kind.__subclasses__() for each in {child, *descendants(child)}}

    get_resolver().check()
    names = Counter(each.__name__ for each in descendants(Input) | descendants(Output))
    assert len(names) > 50
    assert [name for name, count in names.items() if count > 1] == []


def test_the_same_routes_are_open_to_visitors(client, db):
    def needs_sign_in(request):
        return client.generic(*request.split(), "{}", "application/json").status_code == 401

    assert_announced(
        f"{request} is now {'open' if needed else 'closed'} to visitors"
        for request, needed in SEEN["needs_sign_in"].items()
        if needs_sign_in(request) != needed
    )


def test_an_archived_game_is_not_on_offer(api):
    order = {"gameId": make_game(status="archived").pk, "leasePeriod": 1, "copies": 1}
    assert api.post("/deck", order, 409)["code"] == "not_on_offer"


@pytest.mark.parametrize("reason", ["spoilers", "abuse", "spam", "off-topic"])
def test_a_review_is_reported_as_the_docs_said(api, reason):
    """The released document gave this route the fields of another."""
    add_reviews(game := make_game(), 5)
    review = game.reviews.get()
    api.post(f"/games/{game.pk}/reviews/{review.pk}/report", {"reason": reason, "note": "Why"}, 204)
    assert list(review.reports.values_list("reason", "note")) == [(reason, "Why")]


GONE = object()
NEW_GAME, ORDER = "components schemas NewGame", "components schemas OrderOut"
DECK, GAMES = "paths /api/deck get", "paths /api/games get"
TEXT = {"type": "string"}
BREAKING = [
    (DECK, GONE, "GET /api/deck is gone"),
    (f"{DECK} responses 200", GONE, "200 is gone"),
    (f"{DECK} security 0", GONE, "no longer admits http bearer"),
    (f"{DECK} security", GONE, "no longer asks who is calling"),
    ("components securitySchemes SessionCookie name", "sid", "admits apiKey cookie sessionid"),
    (f"{GAMES} parameters 0", GONE, "query.section is gone"),
    (f"{GAMES} parameters 0 required", True, "query.section is now required"),
    (f"{GAMES} parameters 0 schema enum", ["all"], "query.section has other choices"),
    (f"{GAMES} parameters 0 schema pattern", "^a", "query.section has another pattern"),
    (f"{NEW_GAME} required", ["gameType", "mode"], "mode is now required"),
    (f"{NEW_GAME} additionalProperties", False, "rule for unknown fields"),
    (f"{NEW_GAME} properties hints", GONE, "hints is gone"),
    (f"{NEW_GAME} properties mode", TEXT, "mode has another type"),
    (f"{NEW_GAME} properties bots items enum 0", GONE, "bots[] has lost 'easy'"),
    (f"{NEW_GAME} properties timeLimit default", 60, "timeLimit has another default"),
    (f"{NEW_GAME} properties timeLimit maximum", 600, "timeLimit has another maximum"),
    (f"{NEW_GAME} properties timeLimit minimum", 30, "timeLimit has another minimum"),
    (f"{ORDER} properties totalCents", GONE, "201.totalCents is gone"),
    (f"{ORDER} properties totalCents type", "number", "totalCents has another type"),
    (f"{ORDER} properties status", {"anyOf": [TEXT, {"type": "null"}]}, "status has another type"),
    (f"{ORDER} properties orderId format", GONE, "orderId has another format"),
    (f"{ORDER} required", [], "totalCents is now optional"),
]
HARMLESS = [
    ("paths /api/new", {"get": {"responses": {"200": {}}}}),
    (f"{DECK} responses 429", {}),
    (f"{DECK} operationId", "renamed"),
    (f"{DECK} parameters", [{"in": "query", "name": "page", "schema": TEXT}]),
    (f"{NEW_GAME} required", []),
    (f"{NEW_GAME} properties theme", TEXT),
    (f"{NEW_GAME} properties bots items enum", ["easy", "medium", "hard", "expert"]),
    (f"{NEW_GAME} properties timeLimit maximum", 3600),
    (f"{ORDER} properties taxCents", {"type": "integer"}),
    (f"{ORDER} properties checkoutUrl", TEXT),
]


def breaks_after_edit(place, value):
    holder = edited = json.loads(RELEASED)
    *way, last = [int(key) if key == "0" else key for key in place.split()]
    for key in way:
        holder = holder[key]
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value
    return list(breaks_between(json.loads(RELEASED), edited))


@pytest.mark.parametrize(("place", "value", "words"), BREAKING, ids=[row[2] for row in BREAKING])
def test_the_comparison_finds_a_breaking_edit(place, value, words):
    assert any(words in each for each in breaks_after_edit(place, value))


@pytest.mark.parametrize(("place", "value"), HARMLESS, ids=[row[0] for row in HARMLESS])
def test_the_comparison_allows_a_harmless_edit(place, value):
    assert breaks_after_edit(place, value) == []


def test_the_comparison_allows_new_names_that_no_program_sends():
    renamed = RELEASED.replace(b"GameOut", b"MatchOut").replace(b"game_id", b"match_id")
    assert renamed != RELEASED
    assert list(breaks_between(json.loads(RELEASED), json.loads(renamed))) == []
