"""What a form that was left open shows and keeps. The guards walk through all such forms."""

import pytest

from catalog.models import Game, Genre, Platform, Status
from crosshoc_site.foundation.web.edits import OUTDATED
from neocrush.solo.models import Preferences
from reviews.services import write_review
from tests.factories import make_game, picture_file
from tests.guards.forms import edit_form


@pytest.fixture
def game(db):
    return make_game(genres=["RPG", "Puzzle"], platforms=["PC"], description="One\n\nTwo")


def page_of(game):
    return f"/admin/catalog/game/{game.pk}/change/"


def test_a_second_curator_sees_the_change_and_keeps_what_they_typed(game, curator_client):
    old, deck = edit_form(curator_client.get(page_of(game))), Platform.objects.create(name="Deck")
    first = {"status": Status.ARCHIVED, "tagline": "First", "platforms": [deck.pk]}
    assert curator_client.post(page_of(game), old | first).status_code == 302

    typed = {"title": "Typed", "tagline": "Second", "cover": picture_file()}
    answer = curator_client.post(page_of(game), old | typed)
    assert answer.context["outdated"]["changes"] == [
        "Tagline: now “First”.",
        "Status: now “Archived”.",
        "Platforms: now “Deck”.",
    ]
    assert "Choose picture.jpg again." in answer.text
    assert Game.objects.get().title == "Quest"

    assert curator_client.post(page_of(game), edit_form(answer)).status_code == 302
    saved = Game.objects.values_list("title", "tagline", "status", "platforms").get()
    assert saved == ("Typed", "Second", Status.ARCHIVED, deck.pk)


def test_a_form_that_came_back_with_an_error_is_still_old(game, curator_client):
    old = edit_form(curator_client.get(page_of(game)))
    refused = edit_form(curator_client.post(page_of(game), old | {"title": ""}))
    Game.objects.update(status=Status.ARCHIVED)
    assert OUTDATED in curator_client.post(page_of(game), refused | {"title": "New"}).text


def test_rows_that_were_added_removed_and_typed_all_survive(game, curator_client):
    old, ids = edit_form(curator_client.get(page_of(game))), Genre.objects.values_list("name", "pk")
    ids, puzzle = dict(ids), game.genre_links.get(position=1)
    game.genre_links.filter(position=0).delete()
    game.genre_links.create(genre_id=ids["Action"], position=0)
    typed = {"genre_links-1-position": "5", "genre_links-TOTAL_FORMS": "4"}
    for row, name in ((2, "Adventure"), (3, "Strategy")):
        typed |= {f"genre_links-{row}-id": "", f"genre_links-{row}-genre": ids[name]}
        typed |= {f"genre_links-{row}-position": row + 5}

    answer = curator_client.post(page_of(game), old | typed)
    changes = [each.partition(" “")[2] for each in answer.context["outdated"]["changes"]]
    assert changes == ["RPG”: removed.", "Action”: added."]
    assert curator_client.post(page_of(game), edit_form(answer)).status_code == 302
    names = game.genre_links.order_by("position").values_list("genre__name", flat=True)
    assert list(names) == ["Action", "Puzzle", "Adventure", "Strategy"]
    assert game.genre_links.get(genre__name="Puzzle").pk == puzzle.pk


def test_an_old_list_keeps_its_rows_though_they_have_moved(staff_client):
    address = "/admin/catalog/genre/?o=2"
    old = edit_form(staff_client.get(address)) | {"_save": ""}
    theirs, mine = (int(old[f"form-{row}-id"][0]) for row in (0, 1))
    assert staff_client.post(address, old | {"form-0-price": "97"}).status_code == 302

    answer = staff_client.post(address, old | {"form-1-price": "98"})
    assert "now “97”" in answer.text
    assert staff_client.post(address, edit_form(answer) | {"_save": ""}).status_code == 302
    assert dict(Genre.objects.filter(price__gt=96).values_list("pk", "price")) == {
        theirs: 97,
        mine: 98,
    }


def test_an_empty_review_form_does_not_wipe_the_review_written_since(game, member, member_client):
    address, old = (
        f"/reviews/write/{game.pk}",
        edit_form(member_client.get(game.get_absolute_url())),
    )
    write_review(member, game.pk, 9, "A long\nreview")
    answer = member_client.post(address, old | {"rating": "4"})
    assert "now “9”" in answer.text
    assert member.reviews.values_list("rating", "comment").get() == (9, "A long\nreview")
    member_client.post(address, edit_form(answer))
    assert member.reviews.values_list("rating", "comment").get() == (4, "A long\nreview")


@pytest.mark.parametrize(("typed", "is_quoted_whole"), [("", False), ("Mine", True)])
def test_a_long_text_is_quoted_whole_only_if_the_form_does_not_hold_it(
    game, member, member_client, typed, is_quoted_whole
):
    old, text = edit_form(member_client.get(game.get_absolute_url())), "Long. " * 800 + "End"
    write_review(member, game.pk, 9, text)
    answer = member_client.post(f"/reviews/write/{game.pk}", old | {"rating": 4, "comment": typed})
    assert (f"“{text}”" in answer.text) == is_quoted_whole
    assert edit_form(answer)["comment"] == [typed or text]


def test_a_games_dialog_saves_only_the_setting_that_was_touched(member, member_client):
    old = edit_form(member_client.get("/neo-crush/settings"))
    member_client.post("/neo-crush/settings", old | {"high_contrast": "on"})
    del old["seen"]
    member_client.post("/neo-crush/settings", old | {"volume": "15", "only": "volume"})
    saved = Preferences.of(member)
    assert (saved.volume, saved.high_contrast) == (15, True)
