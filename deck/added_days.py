"""Staff making a lease longer, free of charge.

Only a lease that has not ended can be. It still holds its units and seats, so none is taken from
anybody, and no past day is counted as leased that was not.
"""

from datetime import timedelta
from uuid import UUID

from django.db import transaction

from crosshoc_site.foundation.web.refusals import WrongState
from deck import leasing, mail, shares
from deck.locks import lock_order
from deck.models import Lease, ProcessedEvent
from deck.signals import days_added

OBSTACLES = {
    "ended": "It has ended, and its keys and seats may be somebody else's by now. Grant store "
    "credit for a new lease instead.",
    "suspended": "Its payment is disputed. If the shop wins, the days lost are given back.",
    # The renewal's term starts where this one ends, so it would not be clear what is given.
    "grace": "Its renewal is due and not paid yet. Add the days to the new term, once it is.",
}


def obstacle_for(lease: Lease) -> str:
    if words := OBSTACLES.get(lease.status):
        return words
    if lease.line_id not in {share.line.pk for share in shares.refundable(lease.payment)}:
        return "Its refund is on its way, and will end it."
    return ""


@transaction.atomic
def add(lease: Lease, days: int, note: str = "", *, key: UUID) -> bool:
    """False if this key has added its days already. Leases that follow it move back."""
    lock_order(lease.line.order_id)
    if not ProcessedEvent.claim(f"days:{key}"):
        return False
    lease.refresh_from_db()
    if obstacle := obstacle_for(lease):
        raise WrongState(obstacle)
    lease.ends_at += timedelta(days)
    lease.usable_until += timedelta(days)
    lease.added_days += days
    lease.save(update_fields=["ends_at", "usable_until", "added_days"])
    leasing.line_up(lease.user_id, lease.game_id)
    lease.refresh_from_db()
    mail.about_added_days(lease, days, note)
    days_added.send(Lease, lease=lease, days=days)
    return True
