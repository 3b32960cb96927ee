from datetime import date
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from pytest_django.asserts import assertContains, assertNotContains

from catalog.importing.importer import Options, import_games
from catalog.models import Game, Genre, Platform, Screenshot, Tag
from reviews.models import Review
from tests.catalog.test_admin import game_form
from tests.factories import Api, add_reviews, buy, make_game, picture_file

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("clock")]

GAMES = "/admin/catalog/game/"


def act(client, action, games, query="", **fields):
    form = {"action": action, "_selected_action": [game.pk for game in games]} | fields
    return client.post(GAMES + query, form, follow=True)


def test_a_curator_has_the_catalog_and_nothing_of_payments_or_accounts(curator_client, member):
    game = buy(member, make_game()).game
    allowed = ["catalog/game", "catalog/importjob/add", "catalog/possibleduplicate", "catalog/tag"]
    allowed += ["reviews/queuedreview", "support/thread", f"catalog/game/{game.pk}/change"]
    assert {curator_client.get(f"/admin/{path}/").status_code for path in allowed} == {200}
    refused = [
        "deck/order",
        "deck/lease",
        "accounts/user",
        "auth/group",
        "django_tasks_database/dbtaskresult",
    ]
    assert {curator_client.get(f"/admin/{path}/").status_code for path in refused} == {403}
    assertNotContains(curator_client.get("/admin/"), "/admin/deck/")
    in_the_way = curator_client.get(f"{GAMES}{game.pk}/delete/")
    assertContains(in_the_way, "Set its status to Archived")
    assertNotContains(in_the_way, "for member")


def test_staff_make_a_curator_in_one_step(staff_client, member_client, member):
    staff_client.post(
        "/admin/accounts/user/", {"action": "make_curators", "_selected_action": member.pk}
    )
    assert member_client.get(GAMES).status_code == 200


def test_the_list_is_searched_like_the_site_and_filtered(curator_client):
    make_game("Grand Tour Atlas V", ["RPG"], status="draft")
    make_game("Plain")
    assertContains(curator_client.get(f"{GAMES}?q=gta+5"), "1 result")
    lacking = curator_client.get(f"{GAMES}?lacks=genre")
    assertContains(lacking, "Plain")
    assertNotContains(lacking, "Atlas")


def test_a_bulk_edit_reprices_is_logged_and_outlasts_imports(curator_client):
    games = [
        make_game(title, ["Indie"], id=pk, released_on=date(2026, 1, 1))
        for pk, title in [(1, "A"), (3, "B")]
    ]
    ids = dict(Genre.objects.values_list("name", "pk"))
    assertContains(act(curator_client, "edit", games, confirmed=1), "Choose something to change")
    act(
        curator_client,
        "edit",
        games,
        confirmed=1,
        badge="new",
        add_genre=ids["RPG"],
        remove_genre=ids["Indie"],
    )
    listed = Api().get("/games?section=new")["games"]
    assert [(game["genres"], game["monthlyPriceCents"]) for game in listed] == [(["RPG"], 2400)] * 2
    assert Game.objects.get(pk=1).edited_fields == ["badge", "genres"]
    assertContains(curator_client.get(f"{GAMES}1/history/"), "Add genre: RPG.")


def test_an_action_on_all_reaches_every_game_of_the_filter_and_no_other(curator_client):
    drafts = [make_game(f"D{number}", status="draft") for number in range(3)]
    make_game("Archived", status="archived")
    act(curator_client, "make_published", drafts[:1], "?status__exact=draft", select_across=1)
    assert Api().get("/games")["total"] == 3


def test_a_leased_game_is_archived_and_never_deleted_or_hidden(curator_client, member):
    plain, leased = make_game("Plain"), buy(member, make_game("Leased")).game
    plain.screenshots.create(url="https://example.org/1.jpg")
    add_reviews(plain, 5)
    as_draft = curator_client.post(f"{GAMES}{leased.pk}/change/", game_form(status="draft"))
    assertContains(as_draft, "Set its status to Archived")
    act(curator_client, "make_draft", [leased])
    assert Game.objects.get(pk=leased.pk).status == "archived"
    assertContains(act(curator_client, "delete_selected", [plain, leased]), "1 of them has orders")
    assert Game.objects.count() == 2
    act(curator_client, "delete_selected", [plain, leased], confirmed=1)
    assert list(Game.objects.values_list("title", "status")) == [("Leased", "archived")]
    assert (Screenshot.objects.count(), Review.objects.count()) == (0, 0)


def test_history_says_what_a_value_was_and_a_vague_date_starts_its_period(curator_client):
    game = make_game("Old")
    form = game_form(title="New", released_on="2026-08-20", release_precision="quarter")
    curator_client.post(f"{GAMES}{game.pk}/change/", form)
    assertContains(curator_client.get(f"{GAMES}{game.pk}/history/"), "Title: “Old” → “New”.")
    assert Game.objects.get().released_on == date(2026, 7, 1)


def test_the_price_preview_follows_the_unsaved_form(curator_client):
    ids = dict(Genre.objects.values_list("name", "pk"))
    form = {"game": 1, "released_on": "2026-01-01"}
    for row, (name, position) in enumerate([("Casual", 5), ("RPG", 2), ("Indie", 1)]):
        form |= {f"genre_links-{row}-genre": ids[name], f"genre_links-{row}-position": position}
    preview = curator_client.get(f"{GAMES}price/", form | {"genre_links-2-DELETE": "on"})
    assertContains(preview, "$24 a month")
    assertContains(preview, "12 months: <b>$245")
    assertContains(
        curator_client.get(f"{GAMES}price/?released_on=soon&game=x&a-genre=y"), "$12 a month"
    )


def test_a_curator_deletes_a_tag_that_games_have(curator_client):
    make_game(tags=["Junk"])
    curator_client.post(f"/admin/catalog/tag/{Tag.objects.get().pk}/delete/", {"post": "yes"})
    assert (Tag.objects.count(), Game.objects.get().tag_keys) == (0, ",")


def test_an_upload_comes_in_three_widths_without_metadata_and_leaves_with_its_game(
    curator_client, client, settings, tmp_path, django_capture_on_commit_callbacks
):
    settings.MEDIA_ROOT = tmp_path
    exif = Image.Exif()
    exif[0x010F] = "A camera's maker"

    def stored():
        return {path.name for path in tmp_path.rglob("*.webp")}

    curator_client.post(f"{GAMES}add/", game_form(cover=picture_file((3200, 1800), exif=exif)))
    game, first = Game.objects.get(), stored()
    pictures = [Image.open(tmp_path / "covers" / name) for name in first]
    assert sorted(picture.size for picture in pictures) == [(480, 270), (960, 540), (1600, 900)]
    assert not any(picture.getexif() for picture in pictures)
    assertContains(client.get("/"), "-480.webp 480w")

    with django_capture_on_commit_callbacks(execute=True):
        curator_client.post(f"{GAMES}{game.pk}/change/", game_form(cover=picture_file()))
    assert (len(stored()), stored() & first) == (3, set())
    with django_capture_on_commit_callbacks(execute=True):
        curator_client.post(f"{GAMES}{game.pk}/delete/", {"post": "yes"})
    assert stored() == set()


def flat_png(side):
    data = BytesIO()
    Image.new("1", (side, side)).save(data, "PNG")
    return data.getvalue()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: picture_file().read() + bytes(10 * 2**20), "10 MB at most"),
        (lambda: flat_png(8000), "50 megapixels at most"),
        (lambda: flat_png(14000), "50 megapixels at most"),
        (lambda: picture_file().read()[:700], "no picture that we can read"),
    ],
)
def test_an_oversized_or_broken_picture_is_explained(curator_client, make, message):
    form = game_form(cover=SimpleUploadedFile("a.png", make()))
    assertContains(curator_client.post(f"{GAMES}add/", form), message)


def test_merged_spellings_of_a_platform_stay_one_in_links_and_imports(curator_client):
    data = b"title,platform\nA,Orb\nB,Orb\nC,Orb Console\n"
    import_games(data, Options("list"))
    form = {
        "action": "merge",
        "_selected_action": list(Platform.objects.values_list("pk", flat=True)),
    }
    listed = curator_client.post("/admin/catalog/platform/", form, follow=True)
    assertContains(listed, 'field-number_of_games">3<')
    assert import_games(data + b"D,Orb Console", Options("list")).updated == 0
    games = Api().get("/games?platform=Orb Console")["games"]
    assert [game["platforms"] for game in games] == [["Orb"]] * 4


def test_a_refused_form_says_which_uploads_to_choose_again(curator_client):
    page = curator_client.post(f"{GAMES}add/", game_form(title="", cover=picture_file()))
    assertContains(page, "Choose these again: picture.jpg")
