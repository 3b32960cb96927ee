import re
from uuid import uuid4

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from crosshoc_site.support import threads
from deck import credit
from tests.factories import buy, make_game, stock
from tests.guards.test_query_counts import queries_of

pytestmark = pytest.mark.usefixtures("db", "clock")

SECTIONS = ["conversations", "leases", "keys", "orders", "payments", "credit"]


def page_of(member):
    return f"/admin/customers/{member.pk}/"


def add_history(member, count):
    for _ in range(count):
        stock(game := make_game(f"Quest {uuid4()}"), f"SECRET-{game.pk}")
        lease = buy(member, game)
        credit.grant(member, 100, "A gift", key=f"gift {game.pk}")
        threads.begin("No key", user=member, order=lease.line.order)
    return lease


@pytest.mark.both_databases
def test_a_long_history_is_bounded_and_costs_no_more_queries(member, friend, staff_client):
    add_history(friend, 1)
    lease = add_history(member, 1)
    few = queries_of(staff_client, page_of(member))
    add_history(member, 10)
    assert queries_of(staff_client, page_of(member)) == few

    page = staff_client.get(page_of(member))
    assertNotContains(page, "SECRET")
    assertContains(page, "/admin/deck/unit/", count=11)  # One is the menu's.
    assertContains(page, "<b>$11</b>")
    assertNotContains(page, f"/admin/deck/lease/{lease.pk}/")
    lists = re.findall(r'href="([^"]+)">All 11<', page.text)
    assert [staff_client.get(each).context["cl"].result_count for each in lists] == [11] * 6


def test_each_section_and_button_takes_its_permission(member, clerk, curator_client):
    add_history(member, 1)
    names = "view_order_thread view_lease view_loan view_order view_payment view_creditentry"
    for codename, section in zip(names.split(), SECTIONS, strict=True):
        page = clerk(codename).get(page_of(member))
        assert re.findall(r'<section class="panel" id="(\w+)"', page.text) == [section]
        for hidden in ("…</a>", member.email, "/admin/deck/unit/"):
            assertNotContains(page, hidden)
    assertContains(clerk("view_user").get(page_of(member)), member.email)
    assert curator_client.get(page_of(member)).status_code == 403


def test_it_is_linked_from_wherever_a_member_is_named(member, staff_client):
    lease = add_history(member, 1)
    lists = ["accounts/user/?q=member", "deck/order/", "deck/payment/", "deck/lease/", "deck/loan/"]
    rows = {"accounts/user": member, "deck/order": lease.line.order, "deck/lease": lease}
    rows |= {"deck/payment": lease.payment, "support/thread": member.threads.get()}
    for address in [*lists, *(f"{model}/{row.pk}/change/" for model, row in rows.items())]:
        assertContains(staff_client.get(f"/admin/{address}"), page_of(member))


def test_refund_credit_and_days_lead_back_to_it(member, staff_client):
    add_history(member, 1)
    buttons = re.findall(
        r'class="button" href="([^"]+back=[^"]+)"', staff_client.get(page_of(member)).text
    )
    days, refund, grant = (each.replace("&amp;", "&") for each in buttons)
    assertContains(staff_client.get(grant), 'name="member" value="member"')
    for address, form in [
        (days, {"days": 2}),
        (refund, {"amount": 3}),
        (grant, {"member": "member", "amount": 4, "note": "Sorry"}),
    ]:
        assert staff_client.post(address, form | {"key": uuid4()}).url == page_of(member)
    for words in ("2 days added", "$3 refunded", "<b>$5</b>"):
        assertContains(staff_client.get(page_of(member)), words)
