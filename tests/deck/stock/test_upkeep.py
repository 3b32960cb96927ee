from datetime import timedelta
from uuid import uuid4

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from catalog import curating
from catalog.merging import merge_games
from catalog.models import Game
from crosshoc_site.foundation.web.refusals import BadInput, WrongState
from deck import checkout, refunds, settlement
from deck.gateways import trial
from deck.models import Loan, Offer, Unit
from deck.stock import holds, units
from tests.deck.stock.steps import decide, key_of, offers_of, pass_days
from tests.factories import Api, buy, make_game, stock
from tests.neocrush.clubs.conftest import client_of

pytestmark = pytest.mark.usefixtures("db", "clock")


@pytest.mark.parametrize(
    ("deed", "free"),
    [("reclaim", ["KEY-ONE", "KEY-TWO"]), ("reset", ["KEY-TWO", "NEW"]), ("retire", ["KEY-TWO"])],
)
def test_an_ended_leases_unit_waits_for_the_staff(game, member, staff, clock, deed, free):
    buy(member, game, 1)
    pass_days(clock, 32)
    staff_client = client_of(staff)
    assert (key_of(member, game), offers_of(game)) == (None, {"PC": 1})
    assertContains(staff_client.get("/admin/"), "<b>1</b>Units to reclaim")
    assertNotContains(staff_client.get("/admin/deck/loan/?is=due"), 'class="overdue"')
    clock.shift(timedelta(3))
    assertContains(staff_client.get("/admin/deck/loan/?is=overdue"), 'class="overdue"')
    assert (
        decide(staff_client, member.loans.get().unit, deed, "NEW" * (deed == "reset")).status_code
        == 302
    )
    assert [unit.text for unit in Unit.objects.free()] == free
    assert Game.objects.get().free_units == len(free)


def test_a_refund_sends_the_unit_to_be_reclaimed_and_asks_for_a_copy_back(
    member, staff, mailoutbox
):
    stock(game := make_game("Moss"), "Disc 1", kind="copy")
    lease = buy(member, game)
    refunds.refund_lines(lease.payment, [lease.line_id], key=uuid4(), by=staff)
    assert (member.loans.get().state, offers_of(game)) == ("due", {"PC": 0})
    assert "Please bring back your copy of Moss on PC" in [mail.subject for mail in mailoutbox]


def test_a_key_that_does_not_work_is_replaced_by_a_spare(game, member, staff_client, mailoutbox):
    buy(member, game)
    decide(staff_client, member.loans.get().unit, "retire")
    assert (key_of(member, game), offers_of(game)) == ("KEY-TWO", {"PC": 0})
    assertContains(decide(staff_client, member.loans.get().unit, "retire", "NEW"), "Save the new")
    decide(staff_client, member.loans.get().unit, "retire")
    assert (key_of(member, game), "withdrawn" in mailoutbox[-1].subject) == (None, True)
    decide(staff_client, Unit.objects.order_by("id").first(), "reclaim")
    assert key_of(member, game) == "KEY-ONE"


def test_an_account_is_reset_with_its_login_and_stays_one_account(member, staff_client):
    stock(game := make_game(), "shop1 old pass", kind="account")
    buy(member, game)
    assertContains(decide(staff_client, member.loans.get().unit, "reset", "new"), "needs the login")
    decide(staff_client, member.loans.get().unit, "reset", "shop1\r\nnew")
    assert key_of(member, game) == "shop1\nnew"
    with pytest.raises(BadInput, match="already"):
        stock(make_game(), "SHOP1 another", kind="account")


def test_a_key_under_the_wrong_game_is_deleted_and_the_game_is_unlimited_again(
    game, friend, staff_client
):
    for unit in Unit.objects.all():
        staff_client.post(f"/admin/deck/unit/{unit.pk}/delete/", {"post": "yes"})
    holds.join(friend, game)
    staff_client.post(f"/admin/deck/offer/{Offer.objects.get().pk}/delete/", {"post": "yes"})
    assert (offers_of(game), friend.notifications.count()) == ({"PC": None, "Switch": None}, 1)
    assert Game.objects.get().free_units is None
    stock(make_game(), "KEY-ONE")


def test_staff_find_a_copy_by_its_label_and_no_key_by_its_text(game, member, staff_client):
    stock(disc := make_game("Fern"), "5012345", kind="copy")
    buy(member, disc), buy(member, game)
    for model in ("unit", "loan"):
        pages = [staff_client.get(f"/admin/deck/{model}/?q={q}") for q in ("5012345", "KEY-ONE")]
        assert [page.context["cl"].result_count for page in pages] == [1, 0]


def test_an_old_page_cannot_take_a_unit_from_its_next_holder(game, member, friend, clock):
    buy(member, game, 1)
    pass_days(clock, 32)
    seen = (unit := member.loans.get().unit).standing
    buy(member, game, 1)
    for deed in (units.reclaim, units.retire):
        with pytest.raises(WrongState, match="Look again"):
            deed(unit, seen)
    pass_days(clock, 32)
    units.reclaim(unit, seen)
    buy(friend, game)
    with pytest.raises(WrongState, match="Look again"):
        units.retire(unit, seen)
    assert key_of(friend, game) == "KEY-ONE"


def test_merging_games_keeps_every_unit_with_its_holder(game, member, friend, stranger):
    stock(other := make_game("Moss HD"), "KEY-HD", "KEY-HD-2", platform="pc")
    stock(other, "CARD", platform="Wii", kind="copy")
    buy(member, game)
    for user in (member, friend):
        trial.pay(placed := checkout.place_order(user, other, 1, 1, platform="PC"))
        settlement.sync(placed.pk)
    holds.join(stranger, other, "PC")
    merge_games(game.pk, other.pk)
    assert (key_of(member, game), key_of(friend, game)) == ("KEY-ONE", "KEY-HD-2")
    assert Loan.objects.get(state="due").unit.text == "KEY-HD"
    assert (stranger.loans.get().unit.text, offers_of(game)) == ("KEY-TWO", {"PC": 0, "Wii": 1})


def test_merging_keeps_keys_apart_from_copies(game):
    stock(other := make_game("Moss HD"), "Disc", kind="copy")
    merge_games(other.pk, game.pk)
    assert sorted(Unit.objects.values_list("offer__kind", flat=True)) == ["copy", "key", "key"]


def test_a_game_with_stock_can_be_a_draft_and_cannot_be_deleted(game):
    curating.edit_games([game.pk], {"status": "draft"})
    assert Game.objects.get().status == "draft"
    assert (curating.delete_games([game.pk]), Unit.objects.count()) == ([game.pk], 2)


def test_units_follow_a_new_secret_key_and_are_not_leased_without_the_old_one(
    game, member, settings, tmp_path
):
    settings.DATA_DIR, old = tmp_path, settings.SECRET_KEY
    settings.SECRET_KEY = "another"
    units.encrypt_under_current_key()
    assert (units.unreadable(), offers_of(game)) == (2, {"PC": 0})
    (tmp_path / "secret-key").write_text(old)
    units.encrypt_under_current_key()
    (tmp_path / "secret-key").unlink()
    buy(member, game)
    assert (units.unreadable(), key_of(member, game)) == (0, "KEY-ONE")
    with pytest.raises(BadInput):
        stock(game, "KEY-TWO")


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"new_units": "A\nkey-one"}, "Line 2 is Key"),
        ({"new_units": "A\n\na"}, "Line 2 repeats an earlier one"),
        ({"platform": "pc"}, "There is an offer of Moss on PC already"),
        ({"kind": "unlimited"}, "An offer with units cannot be unlimited"),
    ],
)
def test_staff_add_an_offer_with_its_keys(game, staff_client, changes, problem):
    fields = {"game": game.pk, "platform": "Wii", "kind": "key", "new_units": "A\r\nB\r\n"}
    assertContains(staff_client.post("/admin/deck/offer/add/", fields | changes), problem)
    assert Offer.objects.count() == 1
    staff_client.post("/admin/deck/offer/add/", fields)
    assert offers_of(game) == {"PC": 2, "Wii": 2}
    assert Api().get("/games?platform=wii")["total"] == 1
