"""Revenue, active leases and top games, for the staff's charts."""

from dataclasses import dataclass
from datetime import UTC, datetime, time
from itertools import pairwise

from dateutil.relativedelta import relativedelta
from django.conf import settings
from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import Greatest
from django.utils import timezone

from deck.models import Lease, Order, Payment

TOP_GAMES = 10
# Each span's number of bars, the time that a bar covers, and how it is labelled.
SPANS = {
    "days": (30, relativedelta(days=1), "%d %b"),
    "months": (12, relativedelta(months=1), "%b %Y"),
}


@dataclass(frozen=True)
class Bar:
    label: str
    value: int
    percent: int


@dataclass(frozen=True)
class Figures:
    revenue: list[Bar]
    active_leases: list[Bar]
    top_games: list[Bar]

    @property
    def revenue_cents(self) -> int:
        return sum(bar.value for bar in self.revenue)


def _bars(values: list[tuple[str, int]]) -> list[Bar]:
    largest = max((value for _, value in values), default=0) or 1
    return [Bar(label, value, round(100 * value / largest)) for label, value in values]


def counts_tests() -> bool:
    """A site that is only being tried has nothing else to show."""
    return not (settings.STRIPE_IS_LIVE or Order.objects.filter(is_live=True).exists())


def figures_for(span: str) -> Figures:
    count, step, form = SPANS[span]
    today = timezone.localdate()
    latest = datetime.combine(today.replace(day=1) if span == "months" else today, time(), UTC)
    periods = list(pairwise(latest + step * n for n in range(1 - count, 2)))
    payments = (
        Payment.objects.all() if counts_tests() else Payment.objects.filter(order__is_live=True)
    )
    leases, labels = (
        Lease.objects.filter(payment__in=payments),
        [f"{start:{form}}" for start, _ in periods],
    )
    return Figures(
        _bars(list(zip(labels, _revenue(payments, periods), strict=True))),
        _bars(list(zip(labels, _active(leases, [end for _, end in periods]), strict=True))),
        _bars(_top_games(leases.filter(payment__paid_at__gte=periods[0][0]))),
    )


def _revenue(payments: QuerySet[Payment], periods: list[tuple[datetime, datetime]]) -> list[int]:
    """What is kept of each period's payments, whenever the rest was refunded."""
    kept = payments.filter(currency=settings.CURRENCY, paid_at__gte=periods[0][0])
    sums = {
        f"n{n}": Sum(
            Greatest(F("amount_cents") - F("refunded_cents") - F("lost_cents"), 0),
            filter=Q(paid_at__gte=start, paid_at__lt=end),
            default=0,
        )
        for n, (start, end) in enumerate(periods)
    }
    totals = kept.aggregate(**sums)
    return [totals[name] for name in sums]


def _active(leases: QuerySet[Lease], ends: list[datetime]) -> list[int]:
    """At the end of each period, and for the last, now."""
    moments = [min(end, timezone.now()) for end in ends]
    counts = {
        f"n{n}": Count(
            "id",
            filter=Q(starts_at__lte=moment, usable_until__gt=moment) & ~Q(owed_from__lte=moment),
        )
        for n, moment in enumerate(moments)
    }
    totals = leases.filter(usable_until__gt=moments[0]).aggregate(**counts)
    return [totals[name] for name in counts]


def _top_games(leases: QuerySet[Lease]) -> list[tuple[str, int]]:
    sold = leases.filter(is_revoked=False).values("game", "game__title")
    best = sold.annotate(
        cents=Sum(F("line__per_copy_cents") * F("line__copies") - F("line__discount_cents"))
    ).order_by("-cents", "game")
    return [(row["game__title"], row["cents"]) for row in best[:TOP_GAMES]]
