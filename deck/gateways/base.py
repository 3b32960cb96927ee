from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from crosshoc_site.common.errors import Unavailable
from deck.models import Order, OrderStatus, Refund, Renewal


class NoAnswer(Unavailable):
    """The call may or may not have taken effect. Repeat it under the same key."""


class KeySpent(Unavailable):
    """The provider failed, and will only repeat that failure under the same key."""


class Declined(Unavailable):
    """The provider understood the call and will not do it."""


@dataclass(frozen=True)
class Session:
    id: str
    url: str
    customer_id: str = ""


@dataclass(frozen=True)
class Charge:
    """Money that the provider has taken, and what has become of it since."""

    reference: str
    amount_cents: int
    currency: str
    paid_at: datetime
    payment_intent: str = ""
    # The time that a subscription's invoice is for.
    period: tuple[datetime, datetime] | None = None
    refunded_cents: int = 0
    refunding_cents: int = 0
    failed_refunds: tuple[str, ...] = ()
    # The ids of our own Refund rows that the provider has.
    known_refunds: frozenset[str] = frozenset()
    dispute: str = ""
    # Each dispute or inquiry, with its state in the provider's words.
    disputes: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Standing:
    """All that the provider knows of an order."""

    # What became of the checkout. Only charges buy time.
    checkout: OrderStatus
    charges: list[Charge] = field(default_factory=list)
    customer_id: str = ""
    is_live: bool = False
    subscription_id: str = ""
    renewal: Renewal = Renewal.NONE
    failed_invoice: str = ""

    @property
    def paid_until(self) -> datetime | None:
        return max((charge.period[1] for charge in self.charges if charge.period), default=None)


class Gateway(Protocol):
    """Calls may be slow, so they are made with no lock held. Each can be repeated."""

    def open_session(self, order: Order) -> Session:
        """Asking again for the same order and attempt gives the same session."""

    def fetch(self, order: Order) -> Standing: ...

    def close_session(self, order: Order) -> None: ...

    def stop_renewing(self, order: Order, *, at_once: bool) -> None: ...

    def resume_renewing(self, order: Order) -> None: ...

    def refund(self, refund: Refund) -> None: ...
