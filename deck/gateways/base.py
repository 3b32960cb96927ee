from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from crosshoc_site.foundation.web.refusals import Unavailable
from deck.models import Order, OrderStatus, Refund, Renewal


class NoAnswer(Unavailable):
    """The call may or may not have taken effect. Repeat it under the same key."""


class IdempotencyKeySpent(Unavailable):
    """The provider failed, and will only repeat that failure under the same key."""


class KeyRefused(Unavailable):
    """The provider does not know the site's key, or no longer takes it."""


class Declined(Unavailable):
    """The provider understood the call and will not do it."""


@dataclass(frozen=True)
class Session:
    id: str
    url: str
    customer_id: str = ""


@dataclass(frozen=True)
class Reversal:
    """A refund, or what a dispute has taken."""

    id: str
    cents: int
    state: Refund.State
    # The id of our own Refund row, if we asked for it.
    own_id: str = ""
    is_dispute: bool = False


@dataclass(frozen=True)
class Reversals:
    """What has become of a charge."""

    entries: tuple[Reversal, ...] = ()
    dispute: str = ""
    # Each dispute or inquiry, with its state in the provider's words.
    disputes: tuple[tuple[str, str], ...] = ()

    def cents(self, state: Refund.State, *, by_dispute: bool = False) -> int:
        return sum(r.cents for r in self.entries if (r.state, r.is_dispute) == (state, by_dispute))


@dataclass(frozen=True)
class Charge:
    """Money that the provider has taken."""

    reference: str
    amount_cents: int
    currency: str
    paid_at: datetime
    payment_intent: str = ""
    # The time that a subscription's invoice is for.
    period: tuple[datetime, datetime] | None = None
    # What staff put on that invoice besides the lease, or took off it.
    added_cents: int = 0
    tax_cents: int | None = None
    buyer: str = ""
    # None if it was not read.
    reversals: Reversals | None = None


@dataclass(frozen=True)
class OrderState:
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

    def fetch(self, order: Order, at_rest: Collection[str]) -> OrderState:
        """The reversals of the charges that are `at_rest` need not be read."""

    def close_session(self, order: Order) -> None: ...

    def stop_renewing(self, order: Order, *, at_once: bool) -> None: ...

    def resume_renewing(self, order: Order) -> None: ...

    def refund(self, refund: Refund) -> None: ...
