"""Beginning, answering and closing conversations.

A thread is locked after its order, never before, since refunds write to it under that lock.
"""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import BadInput, WrongState, get_or_refuse
from crosshoc_site.support import notices
from crosshoc_site.support.models import Message, Thread
from deck import refunds
from deck.locks import lock_order
from deck.models import OrderLine, Refund

Kind, State = Message.Kind, Thread.State
SUBJECT_LENGTH = 80


@transaction.atomic
def begin(text: str, subject: str = "", lines: Collection[OrderLine] = (), **facts: Any) -> Thread:
    """Without a subject, it is called by its first words."""
    words = " ".join((subject or text).split())
    # Truncator does not count combining marks, and the column does.
    thread = Thread.objects.create(subject=Truncator(words).chars(SUBJECT_LENGTH)[:100], **facts)
    thread.lines.set(lines)
    notices.tell_staff(thread.messages.create(kind=Kind.CUSTOMER, text=text))
    return thread


@transaction.atomic
def reply(thread: Thread, text: str) -> None:
    """The member's own message, which also opens a closed thread again."""
    notices.tell_staff(_add(_lock(thread), Kind.CUSTOMER, text, {"state": State.WAITING}))


@transaction.atomic
def answer(thread: Thread, text: str, deed: str, *, by: User, latest: int) -> None:
    """`deed` is "send", "close" or "decline". `latest` is the last message that the staff saw."""
    if thread.order_id:
        lock_order(thread.order_id)
    thread = _lock(thread)
    _check_answer(thread, text, deed, latest)
    if text:
        changes = {"state": State.REPLIED, "is_unread": True}
        message = _add(thread, Kind.STAFF, text, changes, by=by)
        notices.tell_customer(message, is_refusal=deed == "decline")
    if deed == "decline" and thread.refund_request:
        refunds.decline(thread.refund_request)
    if deed != "send":
        close(thread)


def _check_answer(thread: Thread, text: str, deed: str, latest: int) -> None:
    if thread.messages.latest("id").pk != latest:
        raise WrongState("Nothing was sent, as there is a new message above. Read it first.")
    if deed == "close" and thread.open_request:
        raise WrongState("The member is waiting for a decision. Refund it, or decline the refund.")
    if deed == "decline" and not thread.open_request:
        raise WrongState("There is no refund left to decline.")
    if deed != "close" and not text:
        raise BadInput.in_field("text", "Say why." if deed == "decline" else "Write an answer.")


def close(thread: Thread) -> None:
    Thread.objects.filter(pk=thread.pk).update(state=State.CLOSED)


@transaction.atomic
def note(thread: Thread, text: str, refund: Refund | None = None, **changes: Any) -> None:
    """It is not mailed, since the shop has its own mail about refunds and leases."""
    thread = _lock(thread)
    if not thread.is_unread:
        notices.ring(thread, "There is news about")
    _add(thread, Kind.NOTE, text, changes | {"is_unread": True}, refund=refund)


def mark_read(thread: Thread) -> None:
    """Unless a message has arrived since this copy of the thread was read."""
    if thread.is_unread:
        Thread.objects.filter(pk=thread.pk, updated_at=thread.updated_at).update(is_unread=False)


def _lock(thread: Thread) -> Thread:
    return get_or_refuse(Thread.objects.select_for_update().order_by(), thread.pk, "conversation")


def _add(thread: Thread, kind: str, text: str, changes: dict[str, Any], **links: Any) -> Message:
    Thread.objects.filter(pk=thread.pk).update(updated_at=timezone.now(), **changes)
    return thread.messages.create(kind=kind, text=text, **links)
