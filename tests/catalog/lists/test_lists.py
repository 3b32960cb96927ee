import re

import pytest
from django.test import Client

from catalog import curating
from catalog.lists import services
from catalog.lists.models import Collection, Follow, Shelf
from catalog.merging import merge_games
from tests.factories import add_reviews, make_game
from tests.neocrush.clubs.conftest import client_of

pytestmark = pytest.mark.both_databases


def titles(client, address):
    return [game["title"] for game in client.get(f"/api/games{address[1:]}").json()["games"]]


def list_of(user, *games, name="Weekend"):
    made = services.create(user, name)
    for game in games:
        services.set_listed(user, made.pk, game.pk, listed=True)
    return made


def test_a_list_is_made_from_a_games_page_and_filtered_like_any_other(member, member_client):
    zinc, ash = make_game("Zinc", ["RPG"]), make_game("Ash")
    edition = make_game("Zinc Gold", ["RPG"], parent=zinc, kind="edition")
    member_client.post(f"/lists/games/{zinc.pk}", {"name": "Weekend"})
    made = member.collections.get()
    for game in (edition, ash, ash):
        member_client.post(f"/lists/games/{game.pk}/listed", {"list": made.pk, "listed": "1"})
    url = made.url
    assert titles(member_client, url) == ["Zinc", "Zinc Gold", "Ash"]
    assert titles(member_client, f"{url}&sort=name") == ["Ash", "Zinc", "Zinc Gold"]
    assert titles(member_client, f"{url}&genre=rpg") == ["Zinc", "Zinc Gold"]
    assert titles(member_client, f"{url}&limit=1&page=2&after={zinc.pk}") == ["Zinc Gold"]
    member_client.post(f"/lists/games/{zinc.pk}/listed", {"list": made.pk, "listed": "0"})
    assert titles(member_client, url) == ["Zinc Gold", "Ash"]


def test_a_link_that_is_taken_back_never_opens_again(member, friend, staff_client):
    made = list_of(member, make_game("Ash"))
    link = made.url
    assert [each.get(link).status_code for each in (Client(), staff_client)] == [404, 404]
    services.set_shared(member, made.pk, shared=True)
    page = Client().get(link).text
    assert "Ash" in page
    assert "noindex" in page
    client_of(friend).post("/lists/follow", {"address": link})
    services.set_shared(member, made.pk, shared=False)
    assert Client().get(link).status_code == 404
    assert "no longer shared" in friend.notifications.get().text
    assert not friend.follows.exists()
    again = services.set_shared(member, made.pk, shared=True).url
    assert [Client().get(each).status_code for each in (link, again)] == [404, 200]


def test_others_see_only_what_is_in_the_store_and_a_merge_loses_nothing(member, member_client):
    old, draft, twin, kept = map(make_game, ["Relic", "Sketch", "Twin", "Kept"])
    made = list_of(member, old, draft, twin, make_game("Lewd", is_adult=True))
    url = services.set_shared(member, made.pk, shared=True).url
    curating.edit_games([old.pk], {"status": "archived"})
    curating.edit_games([draft.pk], {"status": "draft"})
    merge_games(kept.pk, twin.pk)
    assert titles(Client(), f"{url}&adult=1") == ["Kept"]
    assert "Relic" in member_client.get(url).text
    assert "Relic" not in Client().get(url).text


def test_limits(member, member_client, monkeypatch):
    for name in ("MAX_LISTS", "MAX_GAMES", "MAX_FOLLOWS"):
        monkeypatch.setattr(services, name, 1)
    made = list_of(member, make_game())
    assert "You can keep 1" in member_client.post("/lists", {"name": "More"}).text
    member_client.post(f"/lists/games/{make_game('B').pk}/listed", {"list": made.pk, "listed": "1"})
    for address in ("/?genre=rpg", "http://localhost/?GENRE=RPG&sort=name&page=3"):
        assert member_client.post("/lists/follow", {"address": address}).status_code == 303
    assert "You can follow 1" in member_client.post("/lists/follow", {"address": "/"}).text
    assert (Collection.objects.count(), made.entries.count(), Follow.objects.count()) == (1, 1, 1)
    assert "Stop following" in member_client.get("/?genre=RPG&sort=price").text


def test_a_platforms_aliases_are_one_list_to_follow(member_client):
    make_game(platforms=["PS4"])
    for name in ("PlayStation 4", "PS4", "ps4&platform=playstation-4"):
        member_client.post("/lists/follow", {"address": f"/?platform={name}"})
    assert [each.address for each in Follow.objects.all()] == ["/?platform=ps4"]


def test_an_address_that_cannot_be_followed_is_refused_with_the_reason(member_client):
    for address, reason in {
        "https://elsewhere.example/?genre=rpg": "not a list of this site",
        "//elsewhere.example/": "not a list of this site",
        "javascript:/?genre=rpg": "not a list of this site",
        "http://[": "not a list of this site",
        "/games/1": "not a list of this site",
        "/?genere=rpg": "no filter called",
        "/?year_min=soon": "cannot be read",
        "/?genre=knitting": "no genre called",
        "/?mine=deck": "differ for each member",
        "/?collection=guessed": "no longer shared",
        "/?" + "&" * 2000: "characters at most",
    }.items():
        answer = member_client.post("/lists/follow", {"address": address})
        assert (answer.status_code, reason in answer.text) == (422, True), address
    assert not Follow.objects.exists()


def add_shelf(client, name, address="", games=(), position=1):
    fields = {"name": name, "address": address, "position": position, "is_shared": "on"}
    fields |= {"entries-TOTAL_FORMS": len(games), "entries-INITIAL_FORMS": 0}
    for n, game in enumerate(games):
        fields |= {f"entries-{n}-game": game.pk, f"entries-{n}-position": 0}
    return client.post("/admin/lists/shelf/add/", fields)


def shelved(client):
    sections = client.get("/").text.split('class="home-shelf"')[1:]
    return [re.findall(r"<h[23]>(?:<a[^>]*>)?([^<]+)", s.split("</section>")[0]) for s in sections]


def test_the_home_page_follows_its_shelves_at_once(curator_client, member_client):
    ash, zinc, lewd = make_game("Ash"), make_game("Zinc"), make_game("Lewd", is_adult=True)
    assert shelved(Client()) == []
    add_shelf(curator_client, "Picks", games=[zinc, lewd, ash], position=2)
    add_shelf(curator_client, "Best", "/?rating_min=8")
    assert shelved(Client()) == shelved(member_client) == [["Picks", "Zinc", "Ash"]]
    add_reviews(ash, 10, 10, 10)
    assert shelved(member_client) == [["Best", "Ash"], ["Picks", "Zinc", "Ash"]]
    curating.edit_games([zinc.pk], {"status": "archived"})
    assert shelved(Client()) == [["Best", "Ash"], ["Picks", "Ash"]]
    curator_client.post(f"/admin/lists/shelf/{Shelf.objects.first().pk}/delete/", {"post": "yes"})
    assert shelved(Client()) == [["Picks", "Ash"]]


def test_a_shelf_that_could_not_work_is_refused(curator_client, member):
    game, theirs = make_game(), list_of(member)
    for address, games, reason in [
        ("", [], "Pick some games"),
        ("/?genre=rpg", [game], "not both"),
        ("https://elsewhere.example/", [], "not a list of this site"),
        (theirs.url, [], "another collection"),
    ]:
        assert reason in add_shelf(curator_client, "Shelf", address, games).text
    assert not Shelf.objects.exists()
    assert curator_client.get(f"/admin/lists/shelf/{theirs.pk}/change/").status_code == 302
