import re
from datetime import date

import pytest
from django.contrib.auth import get_user
from pytest_django.asserts import assertContains, assertNotContains

from reviews import services
from reviews.models import Review
from tests import PASSWORD
from tests.factories import Api, add_reviews, buy, make_game

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]

QUEUE = "/admin/reviews/queuedreview/"


@pytest.fixture
def game(db):
    return make_game("Moss", id=1)


def figures():
    shown = Api().get("/games/1")
    return shown["reviewCount"], shown["reviewAverage"]


def test_a_member_has_one_review_that_they_replace_and_delete(game, api, friend):
    Api(friend).post("/games/1/reviews", {"rating": 5, "comment": "So-so."}, 201)
    first = api.post("/games/1/reviews", {"rating": 10, "comment": " Lovely.\r\n"}, 201)
    assert (first["comment"], first["name"], first["editedAt"]) == ("Lovely.", "member", None)
    assert figures() == (2, 7.5)
    second = api.post("/games/1/reviews", {"rating": 2, "comment": "It wore off."}, 200)
    assert (second["id"], bool(second["editedAt"]), figures()) == (first["id"], True, (2, 3.5))

    address = f"/games/1/reviews/{first['id']}"
    Api().send("DELETE", address, 401)
    Api(friend).send("DELETE", address, 404)
    api.send("DELETE", f"/games/{make_game(id=2).pk}/reviews/{first['id']}", 404)
    api.send("DELETE", address)
    api.send("DELETE", address, 404)
    assert figures() == (1, 5)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        *(({"rating": rating}, "rating") for rating in (0, 11, 7.5, "7", True, None, 10**30)),
        *(({"rating": 5, "comment": text}, "comment") for text in ("x" * 5001, "a\0", "\ud800", 7)),
    ],
)
def test_a_wrong_review_is_refused_by_field(game, api, body, field):
    assert list(api.post("/games/1/reviews", body, 422)["fields"]) == [field]
    assert not Review.objects.exists()


@pytest.mark.parametrize(
    ("fields", "status"), [({"released_on": date(2027, 1, 1)}, 409), ({"status": "draft"}, 404)]
)
def test_only_a_game_that_is_out_can_be_reviewed(api, fields, status):
    api.post(f"/games/{make_game(**fields).pk}/reviews", {"rating": 5}, status)
    assert not Review.objects.exists()


def test_votes_count_once_and_order_the_reviews(game, clock, member, api):
    for rating in (9, 3, 6):
        add_reviews(game, rating)
        clock.shift(60)
    poor = f"/games/1/reviews/{Review.objects.get(rating=3).pk}/helpful"

    def ratings(query=""):
        return [review["rating"] for review in api.get(f"/games/1/reviews?{query}")["reviews"]]

    for _ in range(2):
        api.send("PUT", poor)
    assert Review.objects.get(rating=3).helpful_count == 1
    assert [ratings(f"sort={sort}") for sort in ("helpful", "newest", "highest", "lowest")] == [
        [3, 6, 9], [6, 3, 9], [9, 6, 3], [3, 6, 9]
    ]  # fmt: skip
    assert ratings("limit=2&page=2") == [9]
    api.send("DELETE", poor)
    assert ratings() == [6, 3, 9]
    own = api.post("/games/1/reviews", {"rating": 5}, 201)
    api.send("PUT", f"/games/1/reviews/{own['id']}/helpful", 403)


def test_the_page_has_a_histogram_pages_marks_and_folded_spoilers(game, client, member):
    add_reviews(game, *[10] * 9, 1, 2, comment="Plain")
    buy(member, game)
    services.write_review(member, game.pk, 7, "It was the butler", has_spoilers=True)
    page = client.get("/games/1/moss/reviews").text
    assert re.findall(r'title="(\d+–\d+): (\d+)', page) == [
        ("9–10", "9"), ("7–8", "1"), ("5–6", "0"), ("3–4", "0"), ("1–2", "2")
    ]  # fmt: skip
    assert (page.count("<article"), page.count("Leased this game")) == (10, 1)
    assert re.search(r'<details class="spoiler"><summary>.*?</summary>.*?butler.*?</details>', page)
    for query in ("page=2", "stars=1", "page=99&sort=x&stars=y"):
        assertContains(client.get(f"/games/1/moss/reviews?{query}"), "<article", count=2)


def test_a_form_that_is_refused_keeps_the_text(game, member_client):
    for form, message in [
        ({}, "Choose a rating"),
        ({"rating": 5, "comment": "Kept" * 1300}, "this has 5,200"),
    ]:
        response = member_client.post("/reviews/write/1", {"comment": "Kept"} | form)
        assertContains(response, message, status_code=422)
        assertContains(response, "Kept</textarea>", status_code=422)


def test_a_review_sent_while_signed_out_waits_for_its_author(game, client, member):
    sign_in = client.post("/reviews/write/1", {"rating": 8, "comment": "Kept"}).url
    page = client.post(sign_in, {"login": "member", "password": PASSWORD}, follow=True)
    assertContains(page, "Kept</textarea>")
    assert not Review.objects.exists()


def test_nobody_deletes_anothers_review_or_is_led_off_the_site(game, member_client):
    add_reviews(game, 5)
    review = Review.objects.get()
    assert member_client.post(f"/reviews/{review.pk}/delete").status_code == 404
    for away in ("https://example.org/", "//example.org", "/\\example.org", "/\n"):
        voted = member_client.post(f"/reviews/{review.pk}/vote", {"helpful": 1, "next": away})
        assert voted.url == "/games/1/moss/reviews"


def test_a_report_is_queued_judged_and_a_rewrite_queued_again(
    game, member, member_client, friend, client, curator_client
):
    review, _ = services.write_review(member, game.pk, 1, "<i>Buy my socks")
    report = f"/games/1/reviews/{review.pk}/report"

    def judge(action):
        curator_client.post(QUEUE, {"action": action, "_selected_action": review.pk})
        assertNotContains(curator_client.get(QUEUE), "socks")

    Api(friend).post(report, {"reason": "spam", "note": "An advert"}, 204)
    assertContains(curator_client.get("/admin/"), "<b>1</b>Reported reviews")
    assertContains(curator_client.get(QUEUE), "&lt;i&gt;Buy my socks")
    assert figures() == (1, 1)
    judge("hide")
    assert figures() == (0, None)
    assertNotContains(client.get("/games/1/moss/reviews"), "socks")
    assertContains(member_client.get("/games/1/moss"), "The staff have hidden this review")
    Api(friend).post(report, {"reason": "spam"}, 404)

    services.write_review(member, game.pk, 6, "No more socks")
    assert figures() == (0, None)
    assertContains(curator_client.get(QUEUE), "Hidden, and rewritten since")
    judge("keep")
    assert figures() == (1, 6)
    Api(friend).post(report, {"reason": "spam"}, 204)
    assertNotContains(curator_client.get(QUEUE), "socks")


@pytest.mark.parametrize("comment", ["Buy my socks", ""])
@pytest.mark.parametrize("by_api", [True, False])
def test_deleting_a_hidden_review_removes_its_text_but_a_new_one_waits_for_staff(
    game, member, member_client, api, friend, by_api, comment
):
    review, _ = services.write_review(member, game.pk, 1, "Buy my socks")
    services.set_vote(friend, review.pk, is_helpful=True)
    services.moderate(review, is_hidden=True)
    if by_api:
        api.send("DELETE", f"/games/1/reviews/{review.pk}")
    else:
        page = member_client.post(f"/reviews/{review.pk}/delete", follow=True)
        assertContains(page, "Your text is deleted")
    assert Review.objects.values_list("comment", "helpful_count", "votes").get() == ("", 0, None)

    again = api.post("/games/1/reviews", {"rating": 1, "comment": comment}, 200)
    assert (again["isHidden"], Review.objects.get().is_in_queue) == (True, True)
    assert figures() == (0, None)


@pytest.mark.parametrize(("rewrites", "left"), [(False, (0, None)), (True, (1, 8.0))])
def test_showing_a_review_that_its_author_deleted_does_not_bring_it_back(
    game, member, curator_client, rewrites, left
):
    review, _ = services.write_review(member, game.pk, 1, "Buy my socks")
    services.moderate(review, is_hidden=True)
    services.withdraw_review(review)
    if rewrites:
        services.write_review(member, game.pk, 8, "Good after all")
    shown = curator_client.post(f"/admin/reviews/review/{review.pk}/change/", {}, follow=True)
    assert shown.status_code == 200
    assert (Review.objects.count(), figures()) == (rewrites, left)


def test_a_moderator_deletes_a_hidden_review_for_good(game, curator_client):
    add_reviews(game, 1, is_hidden=True)
    Api(get_user(curator_client)).send("DELETE", f"/games/1/reviews/{Review.objects.get().pk}")
    assert not Review.objects.exists()


def test_staff_hiding_or_deleting_a_review_moves_the_rating(game, curator_client):
    add_reviews(game, 2, 6, 10)
    low, _, high = Review.objects.order_by("rating")
    curator_client.post(f"/admin/reviews/review/{low.pk}/change/", {"is_hidden": "on", "rating": 9})
    assert figures() == (2, 8)
    curator_client.post(f"/admin/reviews/review/{high.pk}/delete/", {"post": "yes"})
    assert figures() == (1, 6)
