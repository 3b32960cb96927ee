"""One platform under many names."""

import pytest
from pytest_django.asserts import assertContains

from catalog import refreshing, services
from catalog.importing.importer import Options, import_games
from catalog.models import Game, Platform
from tests.factories import Api, make_game
from tests.migrating import run_step

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db")]


def on(platform):
    games = Api().get(f"/games?sort=name&platform={platform}")["games"]
    return {game["title"]: game["platforms"] for game in games}


def test_the_usual_names_of_a_platform_give_one_list():
    data = b"title,platform\nA,PS4\nB,Sony PlayStation4\nC,X360\nD,WII\nE,PS4/PlayStation 4\n"
    import_games(data, Options("list"))
    assert import_games(data, Options("list")).updated == 0
    assert on("PS4") == on("PlayStation 4") == {"A": ["PS4"], "B": ["PS4"], "E": ["PS4"]}
    assert on("x360&platform=Nintendo Wii") == {"C": ["Xbox 360"], "D": ["Wii"]}


def test_upgrading_joins_them_under_the_name_that_most_games_have():
    long, short = (Platform.objects.create(name=n, slug=n.lower()) for n in ("PlayStation4", "PS4"))
    for title, platforms in {"A": [short], "B": [long], "C": [long, short], "D": [short]}.items():
        make_game(title, platforms=[]).platforms.set(platforms)
    run_step("catalog.migrations.0011_usual_platforms")
    refreshing.refresh_many(ids := list(Game.objects.values_list("pk", flat=True)))
    services.catalog_changed(ids)
    assert on("playstation4") == on("PlayStation 4") == {title: ["PS4"] for title in "ABCD"}


def test_staff_edit_the_aliases_and_may_show_one_of_them(curator_client):
    make_game("A", platforms=["PS4"])
    make_game("B", platforms=["Orb"])
    address = f"/admin/catalog/platform/{Platform.objects.get(name='PS4').pk}/change/"
    refused = curator_client.post(address, {"name": "PS4", "aliases": "orb"})
    assertContains(refused, "“Orb” means Orb already")
    curator_client.post(address, {"name": "PlayStation 4", "aliases": "PlayStation 4\r\n\r\nFour "})
    assert on("ps4") == on("playstation-4") == on("four") == {"A": ["PlayStation 4"]}
    curator_client.post(address, {"name": "PlayStation 4", "aliases": ""})
    assert (on("four"), list(on("PlayStation 4"))) == ({}, ["A"])
