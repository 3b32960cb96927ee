"""Giving and taking away leased time. The caller holds the member's lock."""

from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta
from django.db.models import F, Max
from django.db.models.functions import Least
from django.utils import timezone

from catalog import services as catalog
from deck.models import Dispute, Lease, Order, OrderLine, Payment
from deck.models.orders import RENEWING

GRACE = timedelta(days=3)


def _last_end(user_id: int, game_id: int) -> datetime | None:
    leases = Lease.objects.filter(user=user_id, game=game_id).standing()
    end: datetime | None = leases.aggregate(end=Max("ends_at"))["end"]
    return end


def covered_until(user_id: int, game_id: int) -> datetime | None:
    return coverage(user_id, [game_id]).get(game_id)


def coverage(user_id: int, game_ids: list[int]) -> dict[int, datetime]:
    """When the time that is paid for ends, for those of the games that have any left."""
    leases = Lease.objects.filter(user=user_id, game__in=game_ids, ends_at__gt=timezone.now())
    return dict(leases.standing().values_list("game").annotate(Max("ends_at")).order_by())


def grant(
    payment: Payment, earliest: datetime, period: tuple[datetime, datetime] | None = None
) -> None:
    """Time follows on from what the member has, so no day is ever paid for twice."""
    user_id = payment.order.user_id
    for line in payment.order.lines.order_by("game_id", "id"):
        starts_at, ends_at = _term(line, earliest, period, _last_end(user_id, line.game_id))
        Lease.objects.create(
            user_id=user_id,
            game_id=line.game_id,
            line=line,
            payment=payment,
            starts_at=starts_at,
            ends_at=ends_at,
            usable_until=ends_at,
        )
        recount_leases(line.game_id)


def _term(
    line: OrderLine,
    earliest: datetime,
    period: tuple[datetime, datetime] | None,
    last_end: datetime | None,
) -> tuple[datetime, datetime]:
    # A renewal that is paid after its grace must not buy the days that the member was shut out.
    if period and earliest <= period[0] + GRACE and not (last_end and last_end > period[0]):
        # Stripe's clock may be a little ahead of ours.
        return max(filter(None, [min(period[0], timezone.now()), last_end])), period[1]
    starts_at = max(filter(None, [earliest, last_end]))
    return starts_at, starts_at + relativedelta(months=line.months)


def revoke(payment: Payment) -> None:
    """End this payment's time, and no other's. What was queued behind it moves up."""
    leases = payment.leases.all()
    leases.update(is_revoked=True, usable_until=Least("usable_until", timezone.now()))
    for lease in leases.order_by("game_id"):
        _close_gaps(lease.user_id, lease.game_id)
        recount_leases(lease.game_id)


def _close_gaps(user_id: int, game_id: int) -> None:
    free_from = timezone.now()
    coming = Lease.objects.filter(user=user_id, game=game_id, ends_at__gt=free_from).standing()
    # One that was passed over for having an extension may now be the last.
    coming.update(is_reminded=False)
    for lease in coming.select_related("line").order_by("starts_at"):
        if lease.starts_at > free_from:
            grace = lease.usable_until - lease.ends_at
            lease.starts_at = free_from
            lease.ends_at = free_from + relativedelta(months=lease.line.months)
            lease.usable_until = lease.ends_at + grace
            lease.save(update_fields=["starts_at", "ends_at", "usable_until"])
        free_from = max(free_from, lease.ends_at)


def follow_dispute(payment: Payment) -> None:
    payment.leases.update(is_suspended=payment.dispute == Dispute.OPEN)


def follow_renewal(order: Order) -> None:
    """The latest term of a lease that is set to renew lasts a little longer, for the renewal."""
    leases = Lease.objects.filter(line__order=order)
    leases.standing().update(usable_until=F("ends_at"))
    latest = leases.order_by("id").last()
    if latest and not latest.is_revoked and order.renewal in RENEWING:
        leases.filter(pk=latest.pk).update(usable_until=latest.ends_at + GRACE)


def recount_leases(game_id: int) -> None:
    game = catalog.lock_game(game_id)
    catalog.set_figures(game, lease_count=game.leases.standing().values("line").distinct().count())
