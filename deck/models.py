import math
import uuid
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from catalog.models import Game
from catalog.models.games import MAX_TITLE_LENGTH

CURRENCY = "usd"
ENDING_SOON = timedelta(days=7)


class Provider(models.TextChoices):
    TEST = "test", "Test checkout"


class OrderStatus(models.TextChoices):
    NEW = "new"
    OPEN = "open"
    PAID = "paid"
    EXPIRED = "expired"
    REVIEW = "review", "Needs review"


UNFINISHED = [OrderStatus.NEW, OrderStatus.OPEN]


class Order(models.Model):
    """The server's quote, frozen. Only settlement.sync moves it on from `open`."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="orders")
    status = models.CharField(max_length=10, choices=OrderStatus, default=OrderStatus.NEW)
    provider = models.CharField(max_length=10, choices=Provider)
    total_cents = models.PositiveIntegerField()
    currency = models.CharField(max_length=3, default=CURRENCY)
    idempotency_key = models.CharField(max_length=255, blank=True)
    session_id = models.CharField(max_length=255, blank=True)
    checkout_url = models.TextField(blank=True)
    # Raised by every change, so that an answer fetched with no lock held can be seen to be stale.
    version = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["-created_at"]
        indexes = [
            models.Index(
                fields=["expires_at"], condition=Q(status__in=UNFINISHED), name="order_unfinished"
            )
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["user", "idempotency_key"],
                condition=~Q(idempotency_key=""),
                name="one_order_a_key",
            ),
            models.UniqueConstraint(
                fields=["session_id"], condition=~Q(session_id=""), name="one_order_a_session"
            ),
        ]

    def __str__(self) -> str:
        return f"Order {str(self.pk)[:8]}"


class OrderLine(models.Model):
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    game = models.ForeignKey(Game, models.PROTECT, related_name="order_lines")
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    months = models.PositiveSmallIntegerField()
    copies = models.PositiveSmallIntegerField()
    monthly_price_cents = models.PositiveIntegerField()
    per_copy_cents = models.PositiveIntegerField()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=Q(months__in=[1, 3, 6, 12], copies__range=(1, 9), per_copy_cents__gt=0),
                name="line_is_a_real_offer",
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def total_cents(self) -> int:
        return self.per_copy_cents * self.copies


class Payment(models.Model):
    """Money received. It is unique on the provider's id for it, so it can count only once."""

    order = models.ForeignKey(Order, models.PROTECT, related_name="payments")
    reference = models.CharField(max_length=255, unique=True)
    payment_intent = models.CharField(max_length=255, blank=True)
    amount_cents = models.PositiveIntegerField()
    currency = models.CharField(max_length=3)
    paid_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.reference


class LeaseQuerySet(models.QuerySet["Lease"]):
    def active(self) -> Self:
        now = timezone.now()
        return self.filter(starts_at__lte=now, ends_at__gt=now)

    def not_ended(self) -> Self:
        return self.filter(ends_at__gt=timezone.now())

    def not_extended(self) -> Self:
        same = Lease.objects.filter(user=OuterRef("user"), game=OuterRef("game"))
        return self.exclude(Exists(same.filter(ends_at__gt=OuterRef("ends_at"))))


class Lease(models.Model):
    """The time that a payment bought. Its status follows from the dates, so no job expires it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="leases")
    game = models.ForeignKey(Game, models.PROTECT, related_name="leases")
    line = models.ForeignKey(OrderLine, models.PROTECT, related_name="leases")
    payment = models.ForeignKey(Payment, models.PROTECT, related_name="leases")
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()

    objects = LeaseQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["line", "payment"], name="one_lease_a_paid_line"),
            models.CheckConstraint(
                condition=Q(ends_at__gt=F("starts_at")), name="lease_has_length"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.line} for {self.user}"

    @property
    def status(self) -> str:
        now = timezone.now()
        if now < self.starts_at:
            return "scheduled"
        return "active" if now < self.ends_at else "ended"

    @property
    def is_ending_soon(self) -> bool:
        return self.status == "active" and self.ends_at - timezone.now() <= ENDING_SOON

    @property
    def days_left(self) -> int:
        return math.ceil((self.ends_at - timezone.now()) / timedelta(days=1))

    @property
    def percent_left(self) -> int:
        share = (self.ends_at - timezone.now()) / (self.ends_at - self.starts_at)
        return round(100 * min(max(share, 0), 1))


class TrialSession(models.Model):
    """The test checkout's own record of a session: what Stripe would keep on its side."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    order = models.OneToOneField(Order, models.CASCADE, related_name="trial_session")
    amount_cents = models.PositiveIntegerField()
    currency = models.CharField(max_length=3)
    expires_at = models.DateTimeField()
    paid_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Test session of {self.order}"
