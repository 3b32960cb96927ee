from datetime import date

import pytest
from django.apps import apps
from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from pytest_django.asserts import assertContains

from catalog import services
from catalog.models import CatalogState, Game, Genre
from tests.factories import add_reviews, buy, make_game, picture_file

pytestmark = pytest.mark.usefixtures("clock")


def game_form(**fields):
    inlines = {
        f"{prefix}-{name}": count
        for prefix in ("genre_links", "screenshots")
        for name, count in [("TOTAL_FORMS", 1), ("INITIAL_FORMS", 0)]
    }
    defaults = {"title": "Quest", "status": "published", "release_precision": "day"}
    return inlines | defaults | {"imported_popularity": 0} | fields


def test_staff_add_a_game_with_a_genre_a_cover_and_a_screenshot(staff_client, client):
    rpg = Genre.objects.get(name="RPG")
    extras = {"genre_links-0-genre": rpg.pk, "screenshots-0-image": picture_file((4000, 2250))}
    form = game_form(title="The Émber", released_on="2026-01-01", cover=picture_file(), **extras)

    assert staff_client.post("/admin/catalog/game/add/", form).status_code == 302

    game = Game.objects.get()
    assert (game.slug, game.price_cents / 100, game.genre_ids) == ("the-ember", 24, [rpg.pk])
    assert game.screenshots.get().image.width == 1600
    assertContains(client.get("/?genre=rpg"), game.cover.url)
    assert client.get(game.cover.url)["Content-Type"] == "image/webp"


def test_an_edit_is_remembered_so_that_imports_leave_it(staff_client):
    game = make_game()
    staff_client.post(f"/admin/catalog/game/{game.pk}/change/", game_form(publisher="Us"))
    game.refresh_from_db()
    assert (game.publisher, game.edited_fields) == ("Us", ["publisher"])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"cover": SimpleUploadedFile("a.png", b"<svg/>")}, "no picture that we can read"),
        ({"cover_url": "http://example.org/a.png"}, "starts with https://"),
        ({"screenshots-0-position": 3}, "Upload a picture, or give its address"),
        ({"imported_score": "11"}, "less than or equal to 10"),
        ({"imported_popularity": 2**63 - 1}, "less than or equal to 2147483647"),
    ],
)
def test_a_wrong_entry_is_explained(staff_client, fields, message):
    assertContains(staff_client.post("/admin/catalog/game/add/", game_form(**fields)), message)
    assert not Game.objects.exists()


def test_a_new_genre_price_reprices_its_games(staff_client):
    game, rpg = (
        make_game(genres=["RPG"], id=1, released_on=date(2026, 1, 1)),
        Genre.objects.get(name="RPG"),
    )
    form = {
        "name": "Role Play",
        "price": 86,
        "hue": 20,
        "aliases-TOTAL_FORMS": 0,
        "aliases-INITIAL_FORMS": 0,
    }
    staff_client.post(f"/admin/catalog/genre/{rpg.pk}/change/", form)
    game.refresh_from_db()
    assert game.price_cents / 100 == 30
    for name in ("rpg", "Role Play"):
        assert staff_client.get(f"/api/games?genre={name}").json()["total"] == 1


def test_genres_can_trade_places_and_a_new_one_goes_last(staff_client):
    game, ids = make_game(genres=["RPG", "Indie"]), dict(Genre.objects.values_list("name", "pk"))
    form = game_form() | {"genre_links-TOTAL_FORMS": 3, "genre_links-INITIAL_FORMS": 2}
    for row, (link, name) in enumerate(zip(game.genre_links.all(), ["Indie", "RPG"], strict=True)):
        values = {"id": link.pk, "genre": ids[name], "position": link.position}
        form |= {f"genre_links-{row}-{key}": value for key, value in values.items()}
    form["genre_links-2-genre"] = ids["Casual"]
    staff_client.post(f"/admin/catalog/game/{game.pk}/change/", form)
    game.refresh_from_db()
    assert (game.genre_ids, game.price_cents / 100) == (
        [ids["Indie"], ids["RPG"], ids["Casual"]],
        12,
    )


def test_an_alias_cannot_be_listed_twice_under_one_genre(staff_client):
    form = {"name": "Horror", "hue": 0, "aliases-TOTAL_FORMS": 2, "aliases-INITIAL_FORMS": 0}
    for row in (0, 1):
        form |= {f"aliases-{row}-word": "Scary", f"aliases-{row}-position": 0}
    assertContains(staff_client.post("/admin/catalog/genre/add/", form), "duplicate")


def test_a_genre_cannot_be_added_twice(staff_client):
    form = {"name": "rpg", "hue": 20, "aliases-TOTAL_FORMS": 0, "aliases-INITIAL_FORMS": 0}
    assertContains(staff_client.post("/admin/catalog/genre/add/", form), "That name exists already")


def test_a_game_can_be_deleted_unless_it_has_been_leased(staff_client, member):
    plain, leased = make_game("Plain"), make_game("Leased")
    add_reviews(plain, 5)
    buy(member, leased)
    for game in (plain, leased):
        staff_client.post(f"/admin/catalog/game/{game.pk}/delete/", {"post": "yes"})
    assert list(Game.objects.all()) == [leased]
    assertContains(staff_client.get("/"), "Search 1 game")


def test_every_admin_list_and_page_opens(staff_client, member):
    buy(member, make_game(genres=["RPG"], platforms=["PC"]))
    models = [model for model in apps.get_models() if admin.site.is_registered(model)]
    for model in models:
        url = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        first = model.objects.order_by("pk")[:1]
        pages = [url, f"{url}?q=quest", *(f"{url}{row.pk}/change/" for row in first)]
        assert [staff_client.get(page).status_code for page in pages] == [200] * len(pages), url


def raise_two_genres(client):
    form = {"_save": "Save", "form-TOTAL_FORMS": 2, "form-INITIAL_FORMS": 2}
    for row, genre in enumerate(Genre.objects.filter(name__in=["RPG", "Indie"])):
        form |= {f"form-{row}-id": genre.pk, f"form-{row}-price": 200 + 100 * row}
    client.post("/admin/catalog/genre/", form)


def begin_a_new_year(client):
    Game.objects.update(price_cents=1)
    CatalogState.objects.update(priced_for_year=2000)
    services.reprice_if_due()


@pytest.mark.parametrize("reprice", [raise_two_genres, begin_a_new_year])
def test_repricing_locks_games_before_the_catalog_as_a_review_does(staff_client, reprice):
    """In the other order, the two could deadlock."""
    make_game("Quest", ["RPG"]), make_game("Moss", ["Indie"])
    with CaptureQueriesContext(connection) as queries:
        reprice(staff_client)
    writes = [each["sql"] for each in queries if each["sql"].startswith("UPDATE")]
    prices = [n for n, sql in enumerate(writes) if '"price_cents"' in sql]
    counts = [n for n, sql in enumerate(writes) if "catalogstate" in sql and "2000" not in sql]
    assert len(prices) >= 2
    assert max(prices) < min(counts)
