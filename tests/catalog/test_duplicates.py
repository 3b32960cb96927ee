from datetime import date

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from catalog import services
from catalog.duplicates import look_for_duplicates, sure_pairs
from catalog.importing.importer import Options, import_games
from catalog.merging import merge_games
from catalog.models import Game, PossibleDuplicate
from reviews.services import set_vote, write_review
from tests.factories import Api, buy, make_game

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]

LIST = "/admin/catalog/possibleduplicate/"


def load(*rows):
    return import_games("\n".join(["id,title,year,developer", *rows]).encode(), Options("list"))


@pytest.mark.parametrize(
    ("one", "other", "is_listed"),
    [
        ("Moss: Deep Roots,2015,", "Moss - Deep Roots,2015,", True),
        ("The Moss II,2015,", "Moss 2,2016,", True),
        ("Moss,2015,", "Moss: Gold Edition,,", True),
        ("Moss,2015,Fern", "Moss,2018,Fern Games", True),
        ("Mossy Hollows,2015,Fern", "Mossy Holows,2015,Fern", True),
        ("Moss,2005,Fern", "Moss,2018,Fern", False),
        ("Moss League 14,2014,Fern", "Moss League 15,2014,Fern", False),
        ("Pocket Moss A,2014,Fern", "Pocket Moss B,2014,Fern", False),
    ],
)
def test_near_misses_are_listed_and_sequels_are_not(one, other, is_listed):
    assert load(f"70,{one}", f"90,{other}").possible_duplicates == is_listed


def test_a_typo_at_the_start_of_a_title_is_found_among_many():
    between = [f"{100 + n},Mo{word},1990," for n, word in enumerate(["d", "le", "on", "p", "rn"])]
    assert (
        load("70,Mossy Hollows,2015,", "90,Massy Hollows,2015,", *between).possible_duplicates == 1
    )


def test_a_dismissed_pair_stays_dismissed(curator_client):
    rows = ["70,Moss: Roots,2015,", "90,Moss Roots,2015,"]
    load(*rows)
    assertContains(curator_client.get(LIST), "Compare and merge")
    curator_client.post(
        LIST, {"action": "dismiss", "_selected_action": PossibleDuplicate.objects.get().pk}
    )
    assert load(*rows).possible_duplicates == 0
    assertNotContains(curator_client.get(LIST), "Compare and merge")


def test_a_merge_keeps_leases_reviews_wishes_and_old_links(curator_client, client, member, friend):
    kept = make_game("Moss", ["RPG"], ["PC"], released_on=date(2015, 1, 1))
    other = make_game(
        "Lichen", ["Indie", "RPG"], ["Wii"], released_on=date(2014, 1, 1), description="Green."
    )
    other.screenshots.create(url="https://example.org/1.jpg")
    lease = buy(member, other)
    write_review(member, kept.pk, 4, "Slow.")
    write_review(friend, other.pk, 8, "Fine.")
    for user, game in [(member, kept), (member, other), (friend, other)]:
        services.set_wish(user, game.pk, wished=True)
    address = f"/admin/catalog/game/merge/?game={kept.pk}&game={other.pk}"
    assertContains(curator_client.get(address), "1 lease, 1 review, 2 wishes")

    curator_client.post(address, {"keep": kept.pk})

    merged = Api().get(f"/games/{other.pk}")
    names = ["id", "genres", "platforms", "year", "description", "rating"]
    assert [merged[name] for name in names] == [
        kept.pk, ["RPG", "Indie"], ["PC", "Wii"], 2014, "Green.", 6.0
    ]  # fmt: skip
    assert merged["screenshots"] == ["https://example.org/1.jpg"]
    assert Game.objects.values_list("lease_count", "wish_count").get() == (1, 2)
    [in_deck] = Api(member).get("/deck")["leases"]
    assert (in_deck["id"], in_deck["gameId"], in_deck["title"]) == (lease.pk, kept.pk, "Lichen")
    assert all(Api(member).get(f"/deck/access/{game.pk}")["active"] for game in (kept, other))
    old_link = client.get(f"/games/{other.pk}/lichen?months=6")
    assert (old_link.status_code, old_link.url) == (301, f"/games/{kept.pk}/moss?months=6")
    assert Api().get("/games?q=lichen")["games"][0]["id"] == kept.pk
    assertContains(curator_client.post(address, {"keep": kept.pk}, follow=True), "merged already")


def test_a_merge_offers_to_keep_the_live_game_and_never_takes_it_off_offer(curator_client):
    year = {"released_on": date(2013, 1, 1), "release_precision": "year"}
    archived = make_game("Moss", status="archived", imported_popularity=10**6, **year)
    live = make_game("Moss!", released_on=date(2013, 9, 17))
    page = curator_client.get(f"/admin/catalog/game/merge/?game={archived.pk}&game={live.pk}")
    assertContains(page, f'value="{live.pk}" checked')
    merged = merge_games(archived.pk, live.pk)
    assert (merged.status, merged.release_text) == ("published", "17 Sep 2013")


def test_a_member_who_reviewed_both_keeps_both_texts_and_their_votes(clock, member, friend):
    kept, other = make_game("Moss"), make_game("Lichen")
    first, _ = write_review(member, kept.pk, 4, "Slow.")
    set_vote(friend, first.pk, is_helpful=True)
    clock.shift(60)
    write_review(member, other.pk, 9, "It grew on me.")
    merge_games(kept.pk, other.pk)
    [review] = Api().get(f"/games/{kept.pk}/reviews")["reviews"]
    assert (review["rating"], review["comment"], review["helpfulCount"]) == (
        9,
        "It grew on me.\n\nSlow.",
        1,
    )


def test_links_survive_a_chain_of_merges_and_a_new_import_undoes_none(client):
    rows = ["70,Moss One,2015,Fern", "80,Moss Two,2014,Kiln", "90,Moss Three,2016,"]
    load(*rows)
    one, two, three = Game.objects.order_by("id").values_list("pk", flat=True)
    merge_games(two, one)
    merge_games(three, two)
    assert client.get(f"/games/{one}").url == f"/games/{three}/moss-three"
    report = load(*rows)
    assert (report.added, report.updated, Game.objects.get().title) == (0, 0, "Moss Three")


SURE = "/admin/catalog/possibleduplicate/sure/"


@pytest.mark.parametrize(
    ("title", "other", "studio", "is_sure"),
    [
        ("Moss II: Tide", "MOSS 2 - Tide", "Kiln Games", True),
        ("The Long Way Home", "The Long Way: Home", "Fern", True),
        ("The Moss", "Moss", "Fern", False),
        ("Moss", "Moss: Gold Edition", "Kiln", False),
        ("Moss DX", "Moss DX+", "Kiln", False),
    ],
)
def test_which_pairs_are_sure(title, other, studio, is_sure):
    make_game(title, developers=["Kiln"], released_on=date(2020, 1, 1))
    make_game(other, developers=[studio], released_on=date(2020, 6, 1))
    assert look_for_duplicates() == 1
    assert bool(sure_pairs()) == is_sure


def test_a_game_that_fits_both_an_original_and_its_remake_is_sure_of_neither():
    for released in (date(1996, 1, 1), None):
        make_game("Moss", developers=["Kiln"], released_on=released)
    assert (look_for_duplicates(), len(sure_pairs())) == (1, 1)
    make_game("Moss", developers=["Kiln"], released_on=date(2016, 1, 1))
    assert (look_for_duplicates(), sure_pairs()) == (2, [])


def test_the_ticked_sure_pairs_are_merged_and_no_other(curator_client):
    titles = ["Moss: Tide", "Moss - Tide", "Moss Tide", "Fern: Sky", "Fern Sky", "Fern Sky GOTY"]
    *_, sky, goty = (make_game(title, developers=["Kiln"]) for title in titles)
    look_for_duplicates()
    offered = [name for name, pair in curator_client.get(SURE).context["pairs"]]
    assert len(offered) == 4
    page = curator_client.post(SURE, {"pair": [*offered[1:], f"{sky.pk}-{goty.pk}"]}, follow=True)
    assertContains(page, "Pairs merged: 2. In 1 more, a game had just been merged.")
    assert set(Game.objects.values_list("title", flat=True)) == {titles[0], *titles[3:]}


def test_a_round_leads_from_each_pair_to_the_next(curator_client):
    for title in ["Moss: Tide", "Moss Tide", "Fern: Sky", "Fern Sky", "Kiln: Ash", "Kiln Ash"]:
        make_game(title)
    look_for_duplicates()
    page = curator_client.get("/admin/catalog/possibleduplicate/next/", follow=True)
    page = curator_client.get(page.context["onwards"], follow=True)
    assertContains(page, "Pairs left: 2")
    for decision in ({"different": "1"}, {"keep": 0}):
        page = curator_client.post(page.redirect_chain[-1][0], decision, follow=True)
    assertContains(page, "no more pairs")
    assert [pair.game.title for pair in page.context["cl"].result_list] == ["Moss: Tide"]
    assert Game.objects.count() == 5
