from dataclasses import asdict
from typing import Annotated
from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Header, Query, Router, Status
from pydantic import AfterValidator, Field

from catalog.merging import current_id
from catalog.models import Game
from catalog.views.games import open_game
from crosshoc_site.foundation.accounts.authentication import ANYONE, MemberRequest
from crosshoc_site.foundation.web.http import absolute
from crosshoc_site.foundation.web.refusals import BadInput, WrongState
from crosshoc_site.foundation.web.schemas import Input, Output, Time, is_blank, storable
from deck import access, checkout, codes, credit, quotes, refunds
from deck.holdings import Holding, holdings_of
from deck.lease_box import with_code
from deck.models import Order, OrderStatus, Renewal
from deck.stock import delivery, holds

router = Router(tags=["deck"], by_alias=True)


class QuoteOut(Output):
    lease_period: int
    copies: int
    monthly_price_cents: int
    before_discount_cents: int
    discount_percent: int
    discount_cents: int
    per_copy_cents: int
    code_cents: int
    total_cents: int


class LeaseOut(Output):
    id: int
    game_id: int
    title: str
    platform: str | None
    lease_period: int
    copies: int
    total_cents: int
    status: str
    starts_at: Time
    ends_at: Time
    order_id: UUID
    auto_renew: bool
    renewal: Renewal


class DeckOut(Output):
    leases: list[LeaseOut]


class CreditOut(Output):
    balance_cents: int


ShortText = Annotated[str, Field(max_length=100), AfterValidator(storable)]


class HoldRequest(Input):
    platform: ShortText | None = None


class HoldOut(Output):
    position: int
    expected_at: Time | None
    ready_until: Time | None


class LeaseRequest(Input):
    game_id: int
    platform: ShortText | None = None
    lease_period: int
    copies: int
    auto_renew: bool = False
    use_credit: bool = False
    code: ShortText | None = None


class RefundRequest(Input):
    reason: Annotated[str, Field(max_length=2000), AfterValidator(storable)]
    line_ids: Annotated[list[int], Field(max_length=100)] | None = None


class LineOut(Output):
    id: int
    game_id: int
    title: str
    total_cents: int
    refund: refunds.LineState


class OrderOut(Output):
    order_id: UUID
    total_cents: int
    checkout_url: str
    status: OrderStatus
    credit_cents: int
    lines: list[LineOut]


class AccessOut(Output):
    active: bool
    ends_at: Time | None
    url: str = ""
    instructions: str = ""
    key: str | None = None


@router.get("/games/{game_id}/quote", auth=ANYONE, response=QuoteOut)
def get_quote(
    request: HttpRequest,
    game_id: int,
    months: Annotated[int, Query(alias="leasePeriod")] = quotes.DEFAULT_MONTHS,
    copies: int = quotes.DEFAULT_COPIES,
    auto_renew: Annotated[bool, Query(alias="autoRenew")] = False,
    code: ShortText = "",
) -> QuoteOut:
    game = open_game(request, game_id)
    item = checkout.Item(game, quotes.quote_for(game, months, copies))
    basket = with_code(request, checkout.Basket([item], auto_renew), code)
    [quote] = basket.quotes
    return QuoteOut(
        lease_period=quote.months,
        copies=quote.copies,
        monthly_price_cents=quote.price.cents,
        before_discount_cents=quote.before_discount_cents,
        discount_percent=quote.discount_percent,
        discount_cents=quote.discount_cents,
        per_copy_cents=quote.per_copy_cents,
        code_cents=basket.discount_cents,
        total_cents=basket.total_cents,
    )


def _lease_out(holding: Holding) -> LeaseOut:
    line = holding.line
    return LeaseOut(
        id=holding.terms[0].pk,
        order_id=line.order_id,
        game_id=holding.current.game_id,
        title=line.title,
        platform=line.platform or None,
        lease_period=line.months,
        copies=line.copies,
        total_cents=line.total_cents,
        status=holding.status,
        starts_at=holding.starts_at,
        ends_at=holding.ends_at,
        auto_renew=holding.renews,
        renewal=Renewal(holding.order.renewal),
    )


@router.get("/deck", response=DeckOut)
def get_deck(request: MemberRequest) -> DeckOut:
    """A lease that renews is listed once, from its first term to its latest."""
    newest_first = sorted(holdings_of(request.user), key=lambda holding: -holding.terms[0].pk)
    return DeckOut(leases=list(map(_lease_out, newest_first)))


@router.get("/deck/credit", response=CreditOut)
def get_credit(request: MemberRequest) -> CreditOut:
    return CreditOut(balance_cents=credit.balance_of(request.user.pk))


@router.post("/deck", response={201: OrderOut})
def order_lease(
    request: MemberRequest,
    body: LeaseRequest,
    key: Annotated[str, Header(alias="Idempotency-Key", max_length=255, pattern="^[ -~]*$")] = "",
) -> Status[OrderOut]:
    order = checkout.place_order(
        request.user,
        open_game(request, body.game_id),
        body.lease_period,
        body.copies,
        platform=body.platform or "",
        idempotency_key=key,
        auto_renew=body.auto_renew,
        use_credit=body.use_credit,
        code=codes.find(request, body.code or ""),
    )
    return Status(201, _order_out(order))


def _order_out(order: Order) -> OrderOut:
    return OrderOut(
        order_id=order.pk,
        status=OrderStatus(order.status),
        total_cents=order.total_cents,
        credit_cents=order.credit_cents,
        checkout_url=absolute(order.checkout_url or order.onward_url),
        lines=[
            LineOut(
                id=line.pk,
                game_id=line.game_id,
                title=line.title,
                total_cents=line.total_cents,
                refund=state,
            )
            for line, state in refunds.states_of_lines(order, order.payments.last())
        ],
    )


@router.get("/deck/orders/{order_id}", response=OrderOut)
def get_order(request: MemberRequest, order_id: UUID) -> OrderOut:
    return _order_out(get_object_or_404(request.user.orders, pk=order_id))


@router.post("/deck/orders/{order_id}/refund-requests", response={201: OrderOut})
def ask_for_refund(request: MemberRequest, order_id: UUID, body: RefundRequest) -> Status[OrderOut]:
    """Ask the staff to refund some lines of the order's latest payment, or else all of them."""
    order = get_object_or_404(request.user.orders, pk=order_id)
    if is_blank(body.reason):
        raise BadInput.in_field("reason", "Say what went wrong.")
    if not (payment := order.payments.last()):
        raise WrongState("This order has not been paid.")
    refunds.ask_for_refund(payment, body.reason, body.line_ids)
    return Status(201, _order_out(order))


@router.post("/deck/orders/{order_id}/stop-renewing", response={204: None})
def stop_renewing(request: MemberRequest, order_id: UUID) -> Status[None]:
    checkout.stop_renewing(get_object_or_404(request.user.orders, pk=order_id, auto_renew=True))
    return Status(204, None)


@router.get("/deck/access/{game_id}", response=AccessOut, exclude_unset=True)
def get_access(request: MemberRequest, game_id: int) -> AccessOut:
    """Whether the caller holds a seat in a running lease, and until when without a break."""
    game_id = current_id(game_id)
    if not (until := access.playable_until(request.user, game_id)):
        if not access.leases_open_to(request.user).filter(game__pk=game_id).exists():
            open_game(request, game_id)
        return AccessOut(active=False, ends_at=None)
    facts: dict[str, str | None] = {}
    if directions := access.directions_for(Game.objects.get(pk=game_id)):
        facts |= asdict(directions)
    if deliveries := delivery.deliveries_to(request.user, game_id):
        facts["key"] = next((each.text for each in deliveries if each.text), None)
    return AccessOut.model_validate({"active": True, "ends_at": until} | facts)


@router.post("/games/{game_id}/hold", response={201: HoldOut})
def join_queue(
    request: MemberRequest, game_id: int, body: HoldRequest | None = None
) -> Status[HoldOut]:
    """Wait for a game whose units are all out. Sending this again gives the present place."""
    platform = (body and body.platform) or ""
    place = holds.join(request.user, open_game(request, game_id), platform)
    until = place.hold.ready_until
    expected = None if until else place.expected_at
    return Status(201, HoldOut(position=place.position, expected_at=expected, ready_until=until))


@router.delete("/games/{game_id}/hold", response={204: None})
def leave_queue(
    request: MemberRequest, game_id: int, body: HoldRequest | None = None
) -> Status[None]:
    """Without a platform, it leaves every queue of the game."""
    holds.leave(request.user, open_game(request, game_id), (body and body.platform) or "")
    return Status(204, None)
