"""Each main page takes a fixed number of queries, however many rows it shows."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog import services as catalog
from catalog.lists import services as lists
from catalog.lists.models import Shelf
from crosshoc_site.support import threads
from reviews import services as reviews
from tests.factories import Api, buy, make_game, make_user
from tests.neocrush.clubs.conftest import client_of
from tests.world import new_table, wait

QUERIES = {
    "/?genre=rpg": 8,
    "/?q=quest": 12,
    "/games/{w.game.pk}/{w.game.slug}": 30,
    "/games/{w.game.pk}/{w.game.slug}/reviews": 12,
    "/?mine=wishlist": 10,
    "/": 10,
    "/?collection={w.private_list.code}": 11,
    "/lists": 10,
    "/lists/news": 9,
    "/deck": 15,
    "/deck/orders": 11,
    "/cart": 16,
    "/dashboard": 22,
    "/notifications": 10,
    "/messages": 8,
    "/messages/{w.thread.pk}": 9,
    "/neo-crush": 21,
    "/neo-crush/lobby": 20,
    "/neo-crush/leaderboards": 12,
    "/neo-crush/players/{w.member.pk}": 23,
    "/neo-crush/games/{w.solo.id}": 14,
    "/neo-crush/tournaments/{w.cup_id}": 16,
    "/neo-crush/levels": 12,
    "/neo-crush/clubs/{w.club.pk}": 37,
    "/neo-crush/clubs/{w.club.pk}/members": 20,
}


def add_rows(world, names):
    member = client_of(world.member)
    for name in names:
        other, game = make_user(name), make_game(f"Quest {name}", ["RPG"], ["PC"], [name])
        threads.begin(name, user=world.member, order=buy(world.member, game).line.order)
        threads.reply(world.thread, name)
        member.post(f"/cart/{game.pk}", {"months": 1, "copies": 1})
        catalog.set_wish(world.member, game.pk, wished=True)
        for collection in (world.private_list, lists.create(world.member, name)):
            lists.set_listed(world.member, collection.pk, game.pk, listed=True)
        member.post("/lists/follow", {"address": f"/?developer={name}"})
        Shelf.objects.create(name=name, address=f"/?developer={name}", is_shared=True)
        catalog.catalog_changed()
        reviews.write_review(world.member, game.pk, 7, name)
        reviews.write_review(other, world.game.pk, 7, name)
        world.club.memberships.create(user=other, role="member")
        Api(other).post(f"/neo-crush/tournaments/{world.cup_id}/join")
        for player in (other, world.member):
            new_table(world, player).play(1)
        wait(world, 130)
        new_table(world, other, "multiplayer")


def queries_of(client, address):
    client.get(address)
    with CaptureQueriesContext(connection) as queries:
        assert client.get(address).status_code == 200
    return len(queries)


def test_the_number_of_queries_does_not_grow(world):
    client = client_of(world.member)
    Api(world.member).post(f"{world.challenge.path}/decline", status=204)
    for names in ("a", "bcdef"):
        add_rows(world, names)
        counted = {line: queries_of(client, line.format(w=world)) for line in QUERIES}
        assert counted == QUERIES, {line: n for line, n in counted.items() if n != QUERIES[line]}
