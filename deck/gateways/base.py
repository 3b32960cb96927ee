from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from deck.models import Order


@dataclass(frozen=True)
class Session:
    """A hosted checkout session, as its provider reports it."""

    id: str
    url: str
    amount_cents: int
    currency: str
    is_expired: bool = False
    paid_at: datetime | None = None
    payment_intent: str = ""


class Gateway(Protocol):
    """Calls may be slow, so they are made with no lock held."""

    def open_session(self, order: Order) -> Session:
        """Asking again for the same order gives the same session."""

    def fetch_session(self, order: Order) -> Session: ...
