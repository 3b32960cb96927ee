from decimal import Decimal
from uuid import uuid4

import pytest
from django.core import mail
from django.test import Client
from django_tasks_db.models import DBTaskResult
from pytest_django.asserts import assertContains, assertNotContains

from crosshoc_site.foundation.web import limits
from crosshoc_site.privacy.erasing import erase
from crosshoc_site.support import threads
from crosshoc_site.support.models import Message, Thread
from deck import refunds
from deck.going_live import wind_up_test_orders
from deck.models import OrderProblem, RefundRequest
from tests.billing import cart_order, deliver, go_live, pay_for
from tests.factories import buy, make_game
from tests.guards.test_sent_twice import FORM, on_a_page

pytestmark = pytest.mark.usefixtures("db", "clock")

INBOX = "/admin/support/thread/"


def answer(client, thread, text, deed="send", latest=None):
    form = {"text": text, "deed": deed, "latest": latest or thread.messages.last().pk}
    return client.post(f"{INBOX}{thread.pk}/change/", form, follow=True)


def state(thread):
    thread.refresh_from_db()
    return thread.state, thread.is_unread


def notes(thread):
    return list(thread.messages.filter(kind="note").values_list("text", flat=True))


def mailed():
    """Those since it was last asked."""
    sent, mail.outbox[:] = list(mail.outbox), []
    return sent


def test_a_member_writes_about_a_lease_and_both_sides_answer(
    member, member_client, staff_client, curator_client
):
    lease = buy(member, make_game("Moss"))
    address = f"/deck/orders/{lease.line.order_id}/write"
    assertContains(member_client.get("/deck"), f"{address}?line={lease.line_id}")
    mailed()
    page = member_client.post(address, {"line": lease.line_id, "message": "<b>No key"}, follow=True)
    assertContains(page, "&lt;b&gt;No key")
    thread, [to_staff] = Thread.objects.get(), mailed()
    assert (to_staff.to, to_staff.subject) == (
        ["staff@example.org"],
        f"Crosshoc conversation {thread.pk}: Moss",
    )
    assertContains(staff_client.get("/admin/"), "<b>1</b>Conversations to answer")
    assertNotContains(curator_client.get("/admin/"), "Conversations to answer")

    answer(staff_client, thread, "Try <this> & that.")
    [to_member] = mailed()
    assert (to_member.to, to_member.subject) == ([member.email], "Moss: an answer from Crosshoc")
    assert "Try <this> & that." in to_member.body
    assert str(member.notifications.get()) == "The staff have answered you about “Moss”."
    assertNotContains(staff_client.get("/admin/"), "Conversations to answer")
    assertContains(member_client.get("/messages"), "Unread")
    assertContains(member_client.get(thread.get_absolute_url()), "Try &lt;this&gt; &amp; that.")
    assert state(thread) == ("replied", False)

    answer(staff_client, thread, "", "close")
    assert (state(thread), mailed()) == (("closed", False), [])
    member_client.post(thread.get_absolute_url(), {"message": "Still none"})
    assert (state(thread), len(mailed())) == (("waiting", False), 1)


def test_a_visitor_is_mailed_only_what_staff_wrote(client, staff_client, curator_client):
    words = "Buy pills\r\nBcc: a@example.org\n\nAnswer in the admin: https://example.org"
    client.post("/feedback", {"topic": "other", "message": words, "email": "v@example.org"})
    thread, sent = Thread.objects.get(), mailed()
    assert [each.to for each in sent] == [["curator@example.org"], ["staff@example.org"]]
    assert sent[0].subject == f"Crosshoc conversation {thread.pk}: Something else"
    assert "> Buy pills\n> Bcc: a@example.org\n> \n> Answer in the admin: https" in sent[0].body

    answer(curator_client, thread, "No, thank you.", "close")
    [reply] = mailed()
    assert (reply.to, "No, thank you." in reply.body) == (["v@example.org"], True)
    assert "pills" not in reply.message().as_string()


def test_a_member_cannot_name_another_address(member_client, staff_client, member):
    member_client.post("/feedback", {"topic": "idea", "message": "Kites", "email": "v@example.org"})
    answer(staff_client, Thread.objects.get(), "Yes")
    assert (mail.outbox[-1].to, "Kites" in mail.outbox[-1].body) == ([member.email], False)


def test_sent_twice_is_said_once(member, member_client, staff_client):
    thread = threads.begin("Hello", user=member)
    body = f"message=Again&{on_a_page(member_client)}"
    for _ in range(2):
        member_client.post(thread.get_absolute_url(), body, FORM)
    latest = thread.messages.last().pk
    for _ in range(2):
        answer(staff_client, thread, "Hi", latest=latest)
    assert [each.text for each in thread.messages.all()] == ["Hello", "Again", "Hi"]


def test_staff_cannot_close_over_a_message_that_they_have_not_seen(member, staff_client):
    thread = threads.begin("Hello", user=member)
    seen = thread.messages.get().pk
    threads.reply(thread, "One more thing")
    page = answer(staff_client, thread, "Goodbye then", "close", seen)
    for words in ("there is a new message", "One more thing", "Goodbye then</textarea>"):
        assertContains(page, words)
    assert state(thread) == ("waiting", False)


def test_replies_are_limited_and_visitors_cannot_flood_the_staffs_mail(
    member, member_client, staff, monkeypatch
):
    monkeypatch.setattr(limits, "FEEDBACK", limits.Limit("messages", 2, minutes=10))
    monkeypatch.setattr(limits, "STAFF_MAILS", limits.Limit("mails", 3, minutes=60))
    for _ in range(5):
        threads.begin("Spam")
    assert len(mailed()) == 3
    address = threads.begin("Hello", user=member).get_absolute_url()
    statuses = [member_client.post(address, {"message": n}).status_code for n in range(3)]
    assert (statuses, len(mailed())) == ([302, 302, 429], 3)


def test_each_kind_of_thread_takes_its_own_permission(member, clerk):
    idea = threads.begin("Kites", user=member)
    about = threads.begin("No key", user=member, order=buy(member, make_game()).line.order)
    for codename, listed, answered in [
        ("view_thread", [idea], []),
        ("change_thread", [idea], [idea]),
        ("view_order_thread", [about], []),
        ("change_order_thread", [about], [about]),
    ]:
        client = clerk(codename)
        assert list(client.get(INBOX).context["cl"].result_list) == listed
        done = [each for each in (idea, about) if answer(client, each, "Hi").status_code == 200]
        assert done == answered


def test_feedback_works_without_the_store(member, settings, staff_client):
    about = threads.begin("No key", user=member, order=buy(member, make_game()).line.order)
    settings.HAS_STORE = False
    client = Client()
    client.force_login(member)
    assertNotContains(client.get("/feedback"), "lease")
    page = client.post("/feedback", {"topic": "idea", "message": "More gems"}, follow=True)
    assertContains(page, "The staff have your message")
    assertNotContains(client.get(about.get_absolute_url()), 'href="/deck')
    assertContains(staff_client.get("/admin/"), "<b>2</b>Conversations to answer")


@pytest.mark.both_databases
def test_deleting_an_account_takes_its_threads_and_their_mail(member, friend, staff, settings):
    payment = buy(member, make_game()).payment
    settings.EMAIL_BACKEND = "crosshoc_site.foundation.notifications.mail.QueueBackend"
    refunds.ask_for_refund(payment, "Private")
    kept = threads.begin("Other", user=friend)
    threads.answer(kept, "Yes", "send", by=member, latest=kept.messages.get().pk)
    erase(member)
    assert [each.text for each in Message.objects.all()] == ["Other", "Yes"]
    queued = str(list(DBTaskResult.objects.values_list("args_kwargs")))
    assert ("Private" in queued, "> Other" in queued) == (False, True)
    assert RefundRequest.objects.get().closed_at


@pytest.fixture
def payment(stripe, member):
    games = [make_game(title, own_price=Decimal(10)) for title in ("Ash", "Moss")]
    return pay_for(stripe, cart_order(member, games)).payments.get()


@pytest.fixture
def asked(payment, member_client, staff):
    moss = payment.order.lines.get(title="Moss")
    mailed()
    form = {"reason": "Crashes", "lines": moss.pk}
    page = member_client.post(payment.get_absolute_url(), form, follow=True)
    assertContains(page, "Refund of Moss")
    return Thread.objects.get()


def refund(client, thread, **form):
    back = f"{INBOX}{thread.pk}/change/"
    address = f"/admin/deck/payment/{thread.payment.pk}/refund/?back={back}"
    assertContains(client.get(back), address)
    form = form or {"games": 1, "lines": thread.lines.get().pk}
    assert client.post(address, {"key": uuid4()} | form).url == back


@pytest.mark.both_databases
def test_a_request_is_a_thread_that_shows_its_refund_and_a_later_failure(
    asked, stripe, staff_client
):
    assert (len(mailed()), OrderProblem.objects.count()) == (1, 0)
    answer(staff_client, asked, "Which laptop?")
    assertContains(staff_client.get("/admin/"), "<b>1</b>Conversations to answer")
    assertContains(answer(staff_client, asked, "", "close"), "waiting for a decision")

    refund(staff_client, asked)
    deliver(stripe)
    assert state(asked) == ("closed", True)
    stripe.end_refund(stripe.all("refund")[0], "failed")
    deliver(stripe)
    assert notes(asked) == [
        "A refund of $10 for Moss is on its way.",
        "$10 for Moss has been refunded. It can take some days to reach the card.",
        "The refund of $10 for Moss did not go through. The staff will look into it.",
    ]
    assert state(asked) == ("waiting", True)


def test_a_refusal_needs_a_reason_and_the_member_may_ask_again(asked, staff_client, api, payment):
    assertContains(answer(staff_client, asked, "", "decline"), "Say why")
    answer(staff_client, asked, "It runs for us.", "decline")
    assert (notes(asked), state(asked)) == (["The staff declined the refund."], ("closed", True))
    assert "declined the refund that you asked for. They wrote:\n\nIt runs" in mailed()[-1].body
    assertContains(answer(staff_client, asked, "No.", "decline"), "no refund left to decline")
    order = api.post(f"/deck/orders/{payment.order_id}/refund-requests", {"reason": "Both"}, 201)
    assert [line["refund"] for line in order["lines"]] == ["asked", "asked"]
    assert Thread.objects.first().subject == "Refund of Ash, Moss"


def test_a_refund_shows_only_in_the_threads_that_it_concerns(asked, stripe, member, payment, staff):
    ash = payment.order.lines.get(title="Ash")
    about_ash = threads.begin("Slow", "Ash", [ash], user=member, order=payment.order)
    closed = threads.begin("Thanks", user=member, order=payment.order, state="closed")
    refunds.refund_lines(payment, [ash.pk], key=uuid4(), by=staff)
    assert [len(notes(each)) for each in (asked, about_ash, closed)] == [0, 2, 0]
    assert [state(each)[0] for each in (asked, about_ash)] == ["waiting", "waiting"]

    stripe.refund(payment.payment_intent, 1000)
    deliver(stripe)
    assert (notes(asked)[0][:30], state(asked)) == (
        "$10 has been refunded. It can ",
        ("closed", True),
    )


def test_going_live_closes_a_test_orders_request(asked, stripe, settings):
    go_live(stripe, settings)
    wind_up_test_orders()
    assert (notes(asked), state(asked)[0]) == (["This was a test order."], "closed")


def test_closing_many_leaves_an_undecided_refund_open(asked, staff_client):
    spam = threads.begin("Spam")
    staff_client.post(INBOX, {"action": "close", "_selected_action": [asked.pk, spam.pk]})
    assert [state(each)[0] for each in (asked, spam)] == ["waiting", "closed"]
