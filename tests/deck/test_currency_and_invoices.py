from datetime import date
from decimal import Decimal
from uuid import uuid4

import pytest
from django.core.exceptions import ImproperlyConfigured
from pytest_django.asserts import assertContains, assertNotContains

from catalog.importing.importer import Options, import_games
from catalog.models import Game
from crosshoc_site.foundation.shop.models import Shop
from crosshoc_site.foundation.web.money import money
from crosshoc_site.privacy.erasing import erase
from deck import checkout, credit, refunds
from deck.models import Payment
from deck.startup import check_settings_fit
from tests.billing import go_live, paid_order, session_of
from tests.factories import Api, make_game

pytestmark = pytest.mark.usefixtures("db", "clock")


@pytest.mark.parametrize(
    ("currency", "texts"),
    [
        ("usd", ["$0", "$4.99", "−$1,200"]),
        ("sek", ["0\xa0kr", "4.99\xa0kr", "−1,200\xa0kr"]),
        ("jpy", ["¥0", "¥499", "−¥120,000"]),
    ],
)
def test_amounts_are_written_in_the_shops_currency(settings, currency, texts):
    settings.CURRENCY = currency
    assert [money(cents) for cents in (0, 499, -120_000)] == texts


def test_a_shop_sells_and_refunds_in_whole_yen(
    stripe, settings, member, member_client, staff_client
):
    settings.CURRENCY = "jpy"
    make_game("By formula", ["RPG"], id=1001, released_on=date(2026, 1, 1))
    report = import_games("title;monthly price\nOwn;¥1,299\nOdd;4.99".encode(), Options("list"))
    assert [problem.line for problem in report.problems] == [3]
    own = Game.objects.get(title="Own")
    assert "Own" in [each["title"] for each in Api().get("/games?price_max=1299")["games"]]
    order = paid_order(stripe, member, own, 3)
    session, payment = session_of(stripe, order), order.payments.get()
    assert (session["amount_total"], session["currency"], payment.is_held) == (3702, "jpy", False)
    address = f"/admin/deck/payment/{payment.pk}/refund/"
    assertContains(staff_client.post(address, {"amount": "1.5", "key": uuid4()}), "step is ¥1")
    staff_client.post(address, {"amount": "700", "key": uuid4()})
    assert [each["amount"] for each in stripe.all("refund")] == [700]
    pages = ["/?filters=open", own.get_absolute_url(), "/deck", payment.get_absolute_url()]
    for page in map(member_client.get, pages):
        assertContains(page, "¥"), assertNotContains(page, "$")
    assertContains(member_client.get("/"), "¥2,400")
    assertNotContains(member_client.get("/terms"), "dollar")


def test_credit_leaves_a_card_the_currencys_smallest_charge(settings):
    settings.CURRENCY = "sek"
    assert credit.usable(1100, 1200) == 900


def test_orders_and_credit_fix_the_currency(stripe, settings, member):
    credit.grant(member, 500, "A gift", key="gift")
    settings.CURRENCY = "eur"
    with pytest.raises(ImproperlyConfigured, match="CROSSHOC_CURRENCY=usd"):
        check_settings_fit()
    credit.grant(member, -500, "Taken back", key="back")
    check_settings_fit()
    paid_order(stripe, member, make_game())
    settings.CURRENCY = "usd"
    with pytest.raises(ImproperlyConfigured, match="CROSSHOC_CURRENCY=eur"):
        check_settings_fit()
    # What a test key sold counts for nothing under a live one.
    go_live(stripe, settings, member)
    check_settings_fit()


@pytest.mark.parametrize("renews", [False, True])
def test_tax_is_inside_the_price_and_on_the_invoice(
    stripe, settings, member, member_client, renews
):
    settings.STRIPE_TAX, game = True, make_game(own_price=Decimal(12))
    assertContains(member_client.get(game.get_absolute_url()), "Prices include any tax")
    payment = paid_order(stripe, member, game, auto_renew=renews).payments.get()
    assert (payment.amount_cents, payment.tax_cents, payment.is_held) == (1200, 200, False)
    invoice = member_client.get(payment.get_absolute_url())
    assertContains(invoice, "<dt>Before tax</dt><dd>$10</dd>")
    assertContains(invoice, "Ada Buyer<br>1 High St<br>AB1 2CD Leeds<br>GB")
    erase(member)
    assert Payment.objects.get().buyer == ""


def test_real_invoices_are_numbered_without_gaps_and_keep_their_seller(
    stripe, settings, member, member_client, staff
):
    game = make_game()
    paid_order(stripe, member, game)
    go_live(stripe, settings, member)
    Shop.objects.update(name="Moss & Co", legal_address="Moss Ltd\n1 Lane", tax_id="VAT GB1")
    first = paid_order(stripe, member, game).payments.get()
    refunds.refund(first, first.amount_cents, key=uuid4(), by=staff)
    checkout.give_up(checkout.place_order(member, game, 3, 1))
    Shop.objects.update(legal_address="Elsewhere")
    paid_order(stripe, member, game)
    numbers = Payment.objects.order_by("id").values_list("number", flat=True)
    assert list(numbers) == ["T-000001", "R-000001", "R-000002"]
    seller = "Moss &amp; Co<br>Moss Ltd<br>1 Lane<br>VAT GB1"
    assertContains(member_client.get(first.get_absolute_url()), seller)
