"""How games come to be grouped: by the rules, by staff, by an export, a merge or an upgrade."""

from datetime import date
from io import BytesIO

import pytest
from pytest_django.asserts import assertContains

from catalog import services
from catalog.editions.grouping import ALONE, Place, move
from catalog.exporting import export_games
from catalog.importing import jobs
from catalog.importing.importer import Options
from catalog.merging import merge_games
from catalog.models import CatalogState, Game, ImportJob, PossibleDuplicate
from crosshoc_site.operations.upgrade import upgrade_tables
from tests.catalog.importing.test_undoing import undo
from tests.catalog.test_editions import titles
from tests.factories import make_game

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]

GAMES = "/admin/catalog/game/"
MOSS, GOLD = "Moss,2010-01-01,Fern,PC", "Moss: Gold Edition,2011-01-01,Fern,PC"


def run(data):
    return jobs.run_now("games.csv", data, Options("list"), lambda *_: None)


def load(*rows):
    return run("\n".join(["title,date,developer,platform", *rows]).encode())


def exported(kind="csv"):
    export_games(Game.objects.all(), kind, file := BytesIO())
    return file.getvalue()


def groups():
    editions = Game.objects.exclude(parent=None)
    return {game.title: (game.parent.title, game.kind) for game in editions}


def named(title):
    return Game.objects.get(title=title)


def act(client, action, *games, **fields):
    ticked = {"action": action, "_selected_action": [game.pk for game in games]}
    return client.post(GAMES, ticked | fields, follow=True)


@pytest.mark.parametrize(
    ("parent", "other", "kind"),
    [
        ("Moss", "Moss - Game of the Year Edition,2018-01-01,Fern,PC", "edition"),
        ("Moss II", "Moss 2: The Director's Cut,2011-01-01,Fern Games,PC", "edition"),
        ("Moss", "Moss: Overgrown Edition,2012-01-01,Fern,PC", "edition"),
        ("Moss", "Moss for Nintendo Switch,2018-01-01,Fern,Switch", "port"),
        ("Moss", "Moss,2015-01-01,Fern,Switch", "port"),
        ("Moss", "Moss Trilogy,2015-01-01,Fern,PC", "bundle"),
        ("Moss", "Moss: Bog Expansion Pack,2012-01-01,Fern,PC", "add-on"),
        ("Moss", "Moss: Episode 2 - Spores,2010-03-01,Fern,PC", "add-on"),
        ("Moss 3", "Moss 3: Far Bog,2010-06-01,Fern,PC", "add-on"),
        ("Moss: Roots", "Moss: Roots - Dawn,2010-06-01,Fern,PC", "add-on"),
        ("Moss", "Moss 2,2011-01-01,Fern,PC", None),
        ("Moss", "Moss 2: Gold Edition,2011-01-01,Fern,PC", None),
        ("Moss", "Moss: Rebels,2010-06-01,Fern,PC", None),
        ("Moss", "Moss Remake,2020-01-01,Fern,PC", None),
        ("Moss", "Moss,2020-01-01,Fern,Switch", None),
        ("Moss", "Moss,2015-01-01,Kiln,Switch", None),
        ("Moss", "Moss: Gold Edition,2011-01-01,Kiln,PC", None),
        ("Moss", "Moss: Gold Edition,1999-01-01,Fern,PC", None),
        ("Moss", "Moss: Christmas Edition,2010-12-01,Fern,PC", None),
        ("Moss", "Moss Pocket Edition HD,2011-01-01,Fern,PC", None),
        ("Moss", "Moss: Expedition,2011-01-01,Fern,PC", None),
        ("Moss", "Moss 3D Edition,2011-01-01,Kiln,PC", None),
        ("Moss", "Moss VR,2016-01-01,Fern,PC", None),
        ("Moss 3", "Moss 3: Wings,2010-06-01,Fern,DS", None),
        ("Moss 3", "Moss 3: Part Two,2010-06-01,Fern,PC", None),
        ("Moss: Attorney", "Moss: Attorney - Next Case,2012-01-01,Fern,PC", None),
    ],
)
def test_the_rules_group_editions_and_leave_sequels_and_remakes_apart(parent, other, kind):
    load(other, f"{parent},2010-01-01,Fern,PC")
    assert Game.objects.count() == 2
    assert groups() == ({other.split(",")[0]: (parent, kind)} if kind else {})


def test_an_edition_goes_under_the_namesake_that_came_last_before_it():
    report = load("Moss,1996-01-01,Fern,PC", MOSS, GOLD, "Moss,2022-01-01,Fern,PC")
    assert named("Moss: Gold Edition").parent.year == 2010
    assert report.possible_duplicates == 0


@pytest.mark.parametrize(
    ("parent", "other", "is_grouped"),
    [
        ("Fern,Kiln", "Moss 3: Gold Edition,2013-01-01,Fern Labs,Fern", True),
        ("Fern,Kiln", "Moss 3: Gold Edition,2013-01-01,Kiln,Reed", True),
        ("Fern,Kiln", "Moss 3: Far Bog,2010-06-01,Kiln,Kiln", True),
        ("Fern,Kiln", "Moss 3: Far Bog,2010-06-01,Reed,Kiln", False),
        ("Fern,Kiln", "Moss 3,2015-01-01,Kiln,Kiln", False),
        ('Fern,"Kiln, Inc."', 'Moss 3: Gold Edition,2013-01-01,Reed,"Reed, Inc."', False),
    ],
)
def test_a_company_may_be_one_lists_studio_and_anothers_publisher(parent, other, is_grouped):
    run(f"title,date,developer,publisher\nMoss 3,2010-01-01,{parent}\n{other}".encode())
    assert (Game.objects.count(), len(groups())) == (2, is_grouped)


@pytest.mark.parametrize(
    ("title", "facts", "is_grouped"),
    [
        ("Moss IV: Roots", ",", True),
        ("Moss IV: Roots", "Kiln,", False),
        ("Moss IV: Roots", ",NES", False),
        ("Moss IV", ",", False),
        ("Moss: The Deep Roots", ",", False),
    ],
)
def test_a_full_title_that_differs_only_in_its_date_is_grouped(title, facts, is_grouped):
    load(f"{title},1986-12-31,{facts}", f"{title},2006-01-01,Fern,PC")
    cards = Game.objects.filter(parent=None).order_by("released_on")
    assert [game.year for game in cards] == ([2006] if is_grouped else [1986, 2006])


def test_a_sequel_that_is_ported_soon_after_the_first_game_is_no_add_on():
    first, sequel = "Moss: Attorney", "Moss: Attorney - Next Case"
    originals = f"{first},2005-01-01,Fern,DS", f"{sequel},2007-01-01,Fern,DS"
    load(*originals, f"{first},2010-01-01,Fern,Wii", f"{sequel},2010-05-01,Fern,Wii")
    assert groups() == {first: (first, "port")}


def test_two_spellings_of_one_edition_are_still_possible_duplicates():
    assert load(MOSS, GOLD, GOLD.replace(":", " -")).possible_duplicates == 1


def test_an_upgrade_groups_what_is_there_except_pairs_that_staff_have_called_different():
    names = ["Moss", "Moss: Gold Edition", "Reed", "Reed: Gold Edition"]
    made = [make_game(name, developers=["Fern"], released_on=date(2010, 1, 1)) for name in names]
    PossibleDuplicate.objects.create(game=made[0], other=made[1])
    PossibleDuplicate.objects.create(game=made[2], other=made[3], is_dismissed=True)
    CatalogState.objects.update(keys_version=6)
    upgrade_tables()
    assert titles() == ["Moss", "Reed", "Reed: Gold Edition"]
    assert not PossibleDuplicate.objects.filter(is_dismissed=False)


def test_staff_regroup_and_no_import_undoes_it(curator_client):
    load(MOSS, GOLD, "Peat,2012-01-01,Fern,PC")
    moss, gold, peat = map(named, ["Moss", "Moss: Gold Edition", "Peat"])
    earlier = exported()
    assertContains(act(curator_client, "group", gold), "Tick from 2")
    assertContains(act(curator_client, "group", moss, gold, peat), "The main game")
    kinds = {f"kind_{game.pk}": "port" for game in (moss, gold, peat)}
    act(curator_client, "group", moss, gold, peat, confirmed=1, main=gold.pk, **kinds)
    chosen = dict.fromkeys(["Moss", "Peat"], (gold.title, "port"))
    load(MOSS, GOLD)
    run(earlier)
    assert groups() == chosen
    assertContains(act(curator_client, "ungroup", gold), "2 games taken out")
    assert (load(MOSS, GOLD).possible_duplicates, groups()) == (0, {})


def test_the_games_form_makes_no_chain_and_no_cycle(curator_client):
    load(MOSS, GOLD, "Peat,2012-01-01,Fern,PC")
    moss, gold, peat = map(named, ["Moss", "Moss: Gold Edition", "Peat"])

    def save(game, parent):
        fields = {"title": game.title, "status": "published", "release_precision": "day"}
        fields |= {"imported_popularity": 0, "parent": parent.pk, "kind": "bundle"}
        for inline in ("genre_links", "screenshots"):
            fields |= {f"{inline}-TOTAL_FORMS": 0, f"{inline}-INITIAL_FORMS": 0}
        return curator_client.post(f"{GAMES}{game.pk}/change/", fields)

    assertContains(save(peat, peat), "cannot be part of itself")
    save(peat, gold)
    assert groups() == {gold.title: ("Moss", "edition"), "Peat": ("Moss", "bundle")}
    save(moss, peat)
    assert groups() == {gold.title: ("Peat", "edition"), "Moss": ("Peat", "bundle")}
    assert titles() == ["Peat"]


def test_a_possible_duplicate_can_be_grouped_instead(curator_client):
    assert load(MOSS, GOLD.replace("Fern", "Kiln")).possible_duplicates == 1
    page = curator_client.get("/admin/catalog/possibleduplicate/next/").url
    curator_client.post(page, {"group": 1, "keep": named("Moss").pk})
    assert groups() == {"Moss: Gold Edition": ("Moss", "edition")}
    assert not PossibleDuplicate.objects.exists()


@pytest.mark.parametrize(
    ("kept", "other", "expected"),
    [
        ("Peat", "Moss", {"Moss HD": "Peat", "Moss: Gold Edition": "Peat"}),
        ("Moss HD", "Moss", {"Moss: Gold Edition": "Moss HD"}),
        ("Moss", "Moss HD", {"Moss: Gold Edition": "Moss"}),
        ("Peat", "Moss HD", {"Peat": "Moss", "Moss: Gold Edition": "Moss"}),
    ],
)
def test_a_merge_keeps_the_group_together(kept, other, expected):
    load(MOSS, GOLD, "Moss HD,2012-01-01,Fern,PC", "Peat,2012-01-01,Fern,PC")
    merge_games(named(kept).pk, named(other).pk)
    assert {title: parent for title, (parent, _) in groups().items()} == expected
    assert len(titles()) == 3 - len(expected)


@pytest.mark.parametrize("kind", ["csv", "json"])
def test_an_export_carries_staffs_groups_to_another_site(kind):
    load("Peat,2012-01-01,Kiln,PC", MOSS, GOLD)
    places = {named("Peat").pk: Place(named("Moss").pk, "add-on")}
    move(places | {named("Moss: Gold Edition").pk: ALONE}, by="staff")
    file, ids = exported(kind), list(Game.objects.values_list("pk", flat=True))
    Game.objects.all().delete()
    services.catalog_changed(ids)
    run(file)
    load(MOSS, GOLD)
    assert groups() == {"Peat": ("Moss", "add-on")}
    assert exported(kind) == file


def test_undoing_an_import_undoes_its_grouping():
    load(GOLD, "Moss HD,2012-01-01,Kiln,PC")
    load(MOSS)
    before, moss = groups(), named("Moss")
    assert before == {"Moss: Gold Edition": ("Moss", "edition")}
    run(exported().replace(f"{moss.uid},edition".encode(), b","))
    assert groups() == {}
    *_, added, edited = ImportJob.objects.order_by("id")
    undo(edited)
    assert groups() == before
    undo(added)
    assert titles() == ["Moss: Gold Edition", "Moss HD"]
