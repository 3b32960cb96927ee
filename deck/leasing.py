"""Creates, moves and ends leases. The caller must hold the member's lock."""

from collections.abc import Collection
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta
from django.db.models import F, Max
from django.utils import timezone

from catalog import services as catalog
from deck import lost_seats
from deck.access import copies_of
from deck.models import Dispute, Lease, LeaseSeat, Order, OrderLine, Payment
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


def follow_money(payment: Payment, returned: Collection[int]) -> tuple[list[Lease], list[Lease]]:
    """End the leases of the `returned` lines, and let the others run unless they are disputed.

    Return those that have just ended, and those that have just come back.
    """
    ended, restored = [], []
    for lease_id in payment.leases.order_by("game_id", "id").values_list("pk", flat=True):
        # Read one by one, since a change to one can move the next.
        lease = payment.leases.select_related("line").get(pk=lease_id)
        is_revoked = lease.line_id in returned or (lease.is_revoked and not lease.owed_from)
        is_suspended = payment.dispute == Dispute.OPEN and not is_revoked
        if (lease.is_revoked, lease.is_suspended) == (is_revoked, is_suspended):
            continue
        if is_revoked and not lease.is_revoked:
            ended.append(lease)
        elif not is_revoked and lease.owed_from:
            _make_up_for_lost_time(lease, lease.owed_from)
            restored.append(lease)
        _set_state(lease, is_revoked=is_revoked, is_suspended=is_suspended)
    return ended, restored


def _set_state(lease: Lease, *, is_revoked: bool, is_suspended: bool) -> None:
    now = timezone.now()
    if is_revoked:
        lease.usable_until = min(lease.usable_until, now)
    if (is_revoked and not lease.is_revoked) or is_suspended:
        lease.owed_from = lease.owed_from or now
    lease.is_revoked, lease.is_suspended = is_revoked, is_suspended
    lease.save()
    line_up(lease.user_id, lease.game_id)
    if is_revoked:
        copies = copies_of(lease.user, lease.game)
        seats = LeaseSeat.objects.filter(owner=lease.user_id, game=lease.game_id, number__gt=copies)
        lost_seats.end(seats)
    recount_leases(lease.game_id)


def _make_up_for_lost_time(lease: Lease, since: datetime) -> None:
    """It goes on from now, or, if another lease has taken its place, after all the others."""
    now = timezone.now()
    lease.owed_from, lease.usable_until = None, lease.ends_at
    if lease.ends_at <= since or (lease.starts_at > now and not lease.is_revoked):
        return
    others = Lease.objects.filter(user=lease.user_id, game=lease.game_id).exclude(pk=lease.pk)
    later = others.standing().filter(ends_at__gt=min(lease.starts_at, now))
    if lease.starts_at > now or later.filter(starts_at__lte=now).exists():
        _move(lease, max([now, *later.values_list("ends_at", flat=True)]), since)
    else:
        lease.ends_at = lease.usable_until = lease.ends_at + (now - max(since, lease.starts_at))


def _move(lease: Lease, starts_at: datetime, unused_from: datetime) -> None:
    """A term that is whole stays so many calendar months. Any other keeps the time it has left."""
    months, grace = relativedelta(months=lease.line.months), lease.usable_until - lease.ends_at
    left = lease.ends_at - max(unused_from, lease.starts_at)
    is_whole = unused_from <= lease.starts_at and lease.starts_at + months == lease.ends_at
    lease.starts_at, lease.ends_at = starts_at, starts_at + (months if is_whole else left)
    lease.usable_until = lease.ends_at + grace


def line_up(user_id: int, game_id: int) -> None:
    """Lay the time that a member has left on a game end to end, with no gap and no overlap."""
    now = free_from = timezone.now()
    coming = Lease.objects.filter(user=user_id, game=game_id, ends_at__gt=now).standing()
    # One that was passed over for having an extension may now be the last.
    coming.update(is_reminded=False)

    def turn(lease: Lease) -> tuple[datetime, int, int]:
        """Of two that are running, the one with more seats goes first, to shut no friend out."""
        return max(lease.starts_at, now), -lease.line.copies, lease.pk

    for lease in sorted(coming.select_related("line"), key=turn):
        if max(lease.starts_at, now) != free_from:
            _move(lease, free_from, lease.owed_from or now)
            lease.save(update_fields=["starts_at", "ends_at", "usable_until"])
        free_from = lease.ends_at


def end_for_good(order: Order) -> None:
    leases = Lease.objects.filter(line__order=order)
    for lease in leases.filter(is_revoked=False).order_by("game_id"):
        _set_state(lease, is_revoked=True, is_suspended=False)
    leases.update(owed_from=None)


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
