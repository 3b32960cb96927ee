"""Groups a subscription's Lease rows, one for each payment, into one entry of My Deck."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from crosshoc_site.foundation.accounts.models import User
from deck.models import Lease, Order, OrderLine
from deck.models.orders import RENEWING

# Of a lease's terms, the one in the first of these states speaks for it.
_TELLING = ["active", "suspended", "grace", "scheduled", "ended"]


@dataclass(frozen=True)
class Holding:
    terms: list[Lease]
    # Whether another lease of the game follows on from this one.
    is_extended: bool

    @property
    def line(self) -> OrderLine:
        return self.terms[0].line

    @property
    def order(self) -> Order:
        return self.line.order

    @property
    def current(self) -> Lease:
        return min(reversed(self.terms), key=lambda term: _TELLING.index(term.status))

    @property
    def status(self) -> str:
        return self.current.status

    @property
    def starts_at(self) -> datetime:
        return min(term.starts_at for term in self.terms)

    @property
    def ends_at(self) -> datetime:
        ends = [min(term.ends_at, term.usable_until) for term in self.terms]
        return max([self.starts_at, *ends])

    @property
    def renews(self) -> bool:
        return self.order.renewal in RENEWING

    @property
    def is_ending_soon(self) -> bool:
        """Or in want of attention, as one whose renewal has failed is."""
        goes_on = (
            self.is_extended or self.order.renewal == "on" or self.ends_at > self.current.ends_at
        )
        return self.current.is_ending_soon and not goes_on


def holdings_of(user: User, game_id: int | None = None) -> list[Holding]:
    """Soonest to end first."""
    leases = user.leases.select_related("game", "line__order").order_by("id")
    terms, last_lines = defaultdict(list), {}
    for lease in leases.filter(game=game_id) if game_id else leases:
        terms[lease.line_id].append(lease)
    standing = [lease for each in terms.values() for lease in each if not lease.is_revoked]
    for lease in sorted(standing, key=lambda lease: lease.ends_at):
        last_lines[lease.game_id] = lease.line_id
    found = [
        Holding(each, last_lines.get(each[0].game_id, line_id) != line_id)
        for line_id, each in terms.items()
    ]
    return sorted(found, key=lambda holding: holding.ends_at)
