from typing import Annotated
from urllib.parse import urljoin
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest
from ninja import Header, Query, Router, Status

from catalog.merging import current_id
from catalog.views import open_game
from crosshoc_site.accounts.authentication import ANYONE, MemberRequest
from crosshoc_site.common.errors import BadInput
from crosshoc_site.common.schemas import Input, Output, Time
from deck import checkout, quotes
from deck.models import Lease
from deck.settlement import covered_until

router = Router(tags=["deck"], by_alias=True)


class QuoteOut(Output):
    lease_period: int
    copies: int
    monthly_price_cents: int
    before_discount_cents: int
    discount_percent: int
    discount_cents: int
    per_copy_cents: int
    total_cents: int


class LeaseOut(Output):
    id: int
    game_id: int
    title: str
    lease_period: int
    copies: int
    total_cents: int
    status: str
    starts_at: Time
    ends_at: Time


class DeckOut(Output):
    leases: list[LeaseOut]


class LeaseRequest(Input):
    game_id: int
    lease_period: int
    copies: int
    auto_renew: bool = False


class OrderOut(Output):
    order_id: UUID
    total_cents: int
    checkout_url: str


class AccessOut(Output):
    active: bool
    ends_at: Time | None


@router.get("/games/{game_id}/quote", auth=ANYONE, response=QuoteOut)
def get_quote(
    request: HttpRequest,
    game_id: int,
    months: Annotated[int, Query(alias="leasePeriod")] = quotes.DEFAULT_MONTHS,
    copies: int = quotes.DEFAULT_COPIES,
) -> QuoteOut:
    game = open_game(request, game_id)
    quote = quotes.quote_for(game, months, copies)
    return QuoteOut(
        lease_period=quote.months,
        copies=quote.copies,
        monthly_price_cents=quote.monthly_price * 100,
        before_discount_cents=quote.before_discount * 100,
        discount_percent=quote.discount_percent,
        discount_cents=quote.discount * 100,
        per_copy_cents=quote.per_copy * 100,
        total_cents=quote.total * 100,
    )


def _lease_out(lease: Lease) -> LeaseOut:
    return LeaseOut(
        id=lease.pk,
        game_id=lease.game_id,
        title=lease.line.title,
        lease_period=lease.line.months,
        copies=lease.line.copies,
        total_cents=lease.line.total_cents,
        status=lease.status,
        starts_at=lease.starts_at,
        ends_at=lease.ends_at,
    )


@router.get("/deck", response=DeckOut)
def get_deck(request: MemberRequest) -> DeckOut:
    leases = request.user.leases.select_related("line").order_by("-id")
    return DeckOut(leases=[_lease_out(lease) for lease in leases])


@router.post("/deck", response={201: OrderOut})
def order_lease(
    request: MemberRequest,
    body: LeaseRequest,
    key: Annotated[str, Header(alias="Idempotency-Key", max_length=255, pattern="^[ -~]*$")] = "",
) -> Status[OrderOut]:
    if body.auto_renew:
        raise BadInput.in_field("autoRenew", "This site offers prepaid leases only.")
    game = open_game(request, body.game_id)
    order = checkout.place_order(
        request.user, game, body.lease_period, body.copies, idempotency_key=key
    )
    url = urljoin(settings.SITE_URL, order.checkout_url)
    return Status(201, OrderOut(order_id=order.pk, total_cents=order.total_cents, checkout_url=url))


@router.get("/deck/access/{game_id}", response=AccessOut)
def get_access(request: MemberRequest, game_id: int) -> AccessOut:
    """Whether the caller holds a running lease, and until when, counting those that follow it."""
    game_id = current_id(game_id)
    if Lease.objects.filter(user=request.user, game__pk=game_id).active().exists():
        return AccessOut(active=True, ends_at=covered_until(request.user.pk, game_id))
    open_game(request, game_id)
    return AccessOut(active=False, ends_at=None)
