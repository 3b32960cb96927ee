"""Each main page takes a fixed number of queries, however many rows it shows."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog import services as catalog
from reviews import services as reviews
from tests.factories import Api, buy, make_game, make_user
from tests.neocrush.clubs.conftest import client_of
from tests.world import new_table, wait

QUERIES = {
    "/?genre=rpg": 4,
    "/?q=quest": 5,
    "/games/{w.game.pk}/{w.game.slug}": 16,
    "/games/{w.game.pk}/{w.game.slug}/reviews": 8,
    "/?mine=wishlist": 6,
    "/deck": 7,
    "/deck/orders": 8,
    "/cart": 9,
    "/dashboard": 16,
    "/notifications": 7,
    "/neo-crush": 18,
    "/neo-crush/lobby": 17,
    "/neo-crush/leaderboards": 9,
    "/neo-crush/players/{w.member.pk}": 20,
    "/neo-crush/games/{w.solo.id}": 13,
    "/neo-crush/tournaments/{w.cup_id}": 12,
    "/neo-crush/levels": 9,
    "/neo-crush/clubs/{w.club.pk}": 32,
    "/neo-crush/clubs/{w.club.pk}/members": 16,
}


def add_rows(world, names):
    member = client_of(world.member)
    for name in names:
        other, game = make_user(name), make_game(f"Quest {name}", ["RPG"], ["PC"], [name])
        buy(world.member, game)
        member.post(f"/cart/{game.pk}", {"months": 1, "copies": 1})
        catalog.set_wish(world.member, game.pk, wished=True)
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


@pytest.mark.both_databases
def test_the_number_of_queries_does_not_grow(world):
    client = client_of(world.member)
    Api(world.member).post(f"{world.challenge.path}/decline", status=204)
    for names in ("a", "bcdef"):
        add_rows(world, names)
        counted = {line: queries_of(client, line.format(w=world)) for line in QUERIES}
        assert counted == QUERIES
