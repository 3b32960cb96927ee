"""A game's own price, and sales."""

from datetime import date, timedelta
from decimal import Decimal

import pytest
from django.core.management import call_command
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from catalog import curating, sales
from catalog.importing.importer import Options, import_games
from catalog.merging import merge_games
from catalog.models import Game, Genre, Sale
from tests.billing import paid_order, session_of
from tests.factories import Api, make_game

pytestmark = pytest.mark.usefixtures("db", "clock")


@pytest.fixture
def rpg(db):
    """$24 a month."""
    return make_game("Ember", ["RPG"], id=1001, released_on=date(2026, 1, 1))


def listed(query=""):
    found = Api().get(f"/games?sort=price&{query}")
    assert found["total"] == len(found["games"])
    return [(each["monthlyPriceCents"], each["wasPriceCents"]) for each in found["games"]]


def total(game, query="leasePeriod=1"):
    return Api().get(f"/games/{game.pk}/quote?{query}")["totalCents"]


def sale(percent, *games, begins_in=0, **fields):
    start = timezone.now() + timedelta(begins_in)
    period = {"starts_at": start, "ends_at": start + timedelta(2)}
    (made := Sale.objects.create(name="Winter", percent=percent, **period, **fields)).games.set(
        games
    )
    sales.changed(made)
    return made


@pytest.mark.both_databases
def test_an_own_price_has_no_floor_and_is_exact_to_the_cent(stripe, rpg, member, client):
    cheap = make_game("Cheap", ["RPG"], own_price=Decimal("4.99"))
    assert listed() == [(499, None), (2400, None)]
    assert (listed("price_max=4.99"), listed("price_max=4.98")) == ([(499, None)], [])
    assert [total(cheap, f"leasePeriod={n}") for n in (1, 3, 6, 12)] == [499, 1422, 2695, 5090]
    assertContains(client.get("/"), "$4.99")
    assert session_of(stripe, paid_order(stripe, member, cheap, 3, 2))["amount_total"] == 2844


@pytest.mark.parametrize(
    ("fields", "cents"),
    [({"own_price": "7.5"}, 750), ({"use_formula": "on"}, 2400), ({"own_price": "0.49"}, 100)],
)
def test_staff_set_prices_in_bulk(rpg, staff_client, fields, cents):
    curating.edit_games([rpg.pk], {"own_price": Decimal(1)})
    chosen = {"action": "edit", "_selected_action": rpg.pk, "confirmed": ""}
    staff_client.post("/admin/catalog/game/", chosen | fields)
    assert listed() == [(cents, None)]


@pytest.mark.parametrize(
    ("column", "cell", "cents"),
    [
        ("Monthly price", "4.99", 499),
        ("monthly price ($)", "$ 4,5", 450),
        ("monthly price", "1,200.50", 120_050),
        ("Price per month", "12 USD", 1200),
        ("monthly_price_cents", "499", 499),
        ("monthly price (cents)", "499.0", 499),
        ("monthly price", "", 2400),
        ("price", "59.99", 2400),
    ],
)
def test_an_imported_column_sets_the_price_of_a_game_from_another_list(rpg, column, cell, cents):
    report = import_games(f"title;{column}\nEmber;{cell}".encode(), Options("prices"))
    assert (listed(), report.problems) == ([(cents, None)], [])


@pytest.mark.parametrize("cell", ["€5", "1,299", "free", "0", "-3", "10000", "4.999"])
def test_a_price_that_could_be_misread_is_reported(rpg, cell):
    report = import_games(f"title;monthly price\nEmber;{cell}".encode(), Options("prices"))
    assert (listed(), [each.line for each in report.problems]) == ([(2400, None)], [2])


def test_a_price_for_a_title_that_fits_several_games_or_none_is_reported(rpg):
    make_game("Ember", released_on=date(1993, 1, 1))
    report = import_games(b"title,monthly price\nEmber,3\nEmbre,2", Options("prices"))
    assert [(each.line, "add the year" in each.reason) for each in report.problems] == [(2, True)]
    assert (report.added, "Embre (line 3)" in report.warnings[0]) == (1, True)


def test_an_export_carries_the_price_and_an_import_leaves_the_staffs(rpg, tmp_path):
    curating.edit_games([rpg.pk], {"own_price": Decimal("4.10")})
    import_games(b"title,monthly price\nEmber,9", Options("prices"))
    call_command("export_games", tmp_path / "games.csv")
    Game.objects.update(own_price=None, edited_fields=[])
    call_command("import_games", tmp_path / "games.csv")
    assert listed() == [(410, None)]


@pytest.mark.both_databases
def test_a_sale_begins_and_ends_by_its_dates(rpg, clock, member_client):
    make_game("Other")
    sale(25, rpg, begins_in=1)
    for days, cents in [(0, 2400), (1, 1800), (2, 2400)]:
        clock.shift(timedelta(days))
        assert total(rpg) == cents
        sales.follow_dates()
        assert listed("section=sale") == [(1800, 2400)] * (cents == 1800)
        for page in map(member_client.get, ["/", rpg.get_absolute_url()]):
            check = assertContains if cents == 1800 else assertNotContains
            check(page, "Usually </span>$24</s>"), check(page, "/?section=sale")


def test_the_largest_sale_wins_and_takes_in_a_game_that_joins_its_genre(rpg):
    sale(10, is_for_all=True)
    (half := sale(50)).genres.add(Genre.objects.get(name="RPG"))
    sales.changed(half)
    make_game("Penny", own_price=Decimal("0.50"))
    import_games(b"title,genre,monthly price\nNew,RPG,9.99", Options("prices"))
    assert listed() == [(50, None), (500, 999), (1200, 2400)]


def test_a_lease_that_renews_is_not_on_sale_and_says_so(stripe, rpg, member, client):
    sale(50, rpg)
    assert total(rpg, "leasePeriod=1&autoRenew=true") == 2400
    assertContains(client.get(f"/deck/quote/{rpg.pk}?renew=1"), "The sale is for prepaid leases")
    assert paid_order(stripe, member, rpg, auto_renew=True).total_cents == 2400
    assert paid_order(stripe, member, rpg, 3).total_cents == 3420


def test_a_page_from_during_a_sale_orders_nothing_after_it(rpg, member, member_client, clock):
    sale(25, rpg)
    form = {"months": 1, "copies": 1, "shown": "18.00"}
    member_client.post(f"/cart/{rpg.pk}", form)
    change = "from $18 to $24 a month"
    renewing = member_client.post(f"/deck/lease/{rpg.pk}", form | {"renew": 1}, follow=True)
    assertContains(renewing, change)
    clock.shift(timedelta(2))
    assertContains(member_client.get(f"/deck/quote/{rpg.pk}"), 'hx-swap-oob="innerHTML"><b>$24<')
    assertContains(member_client.post(f"/deck/lease/{rpg.pk}", form, follow=True), change)
    assertContains(member_client.get("/cart"), change)
    assert not member.orders.exists()


def test_staff_make_change_and_delete_a_sale(rpg, staff_client):
    other = make_game("Other", own_price=Decimal(10))
    form = {"name": "Winter", "percent": 50, "starts_at_0": "2020-01-01", "ends_at_0": "2099-01-01"}
    form |= {"starts_at_1": "00:00", "ends_at_1": "00:00"}
    assertContains(staff_client.post("/admin/catalog/sale/add/", form), "Choose some games")
    backwards = form | {"games": rpg.pk, "ends_at_0": "2019-01-01"}
    assertContains(staff_client.post("/admin/catalog/sale/add/", backwards), "end after it begins")
    staff_client.post("/admin/catalog/sale/add/", form | {"games": rpg.pk})
    assert listed("section=sale") == [(1200, 2400)]
    address = f"/admin/catalog/sale/{Sale.objects.get().pk}"
    staff_client.post(f"{address}/change/", form | {"games": other.pk})
    assert listed("section=sale") == [(500, 1000)]
    merge_games(rpg.pk, other.pk)
    assert listed() == [(500, 1000)]
    staff_client.post(f"{address}/delete/", {"post": "yes"})
    assert listed() == [(1000, None)]
