import math
from datetime import datetime, timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from catalog.models import Game
from catalog.models.games import launch_address
from deck.models.orders import OrderLine, without_void
from deck.models.payments import Payment

ENDING_SOON = timedelta(days=7)


class LeaseQuerySet(models.QuerySet["Lease"]):
    def active(self, now: datetime | None = None) -> Self:
        """Those that give access now, which a lease in its grace does too."""
        now = now or timezone.now()
        return self.filter(starts_at__lte=now, usable_until__gt=now, is_suspended=False)

    def genuine(self) -> Self:
        return self.filter(without_void("line__order__"))

    def standing(self) -> Self:
        return self.genuine().filter(is_revoked=False)

    def not_extended(self) -> Self:
        same = Lease.objects.standing().filter(user=OuterRef("user"), game=OuterRef("game"))
        return self.exclude(Exists(same.filter(ends_at__gt=OuterRef("ends_at"))))


class Lease(models.Model):
    """The time that a payment bought. Its status follows from the dates, so no job expires it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="leases")
    game = models.ForeignKey(Game, models.PROTECT, related_name="leases")
    line = models.ForeignKey(OrderLine, models.PROTECT, related_name="leases")
    payment = models.ForeignKey(Payment, models.PROTECT, related_name="leases")
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    # Later than `ends_at` while a renewal is awaited, and earlier once the payment is revoked.
    usable_until = models.DateTimeField()
    # Given by staff. `ends_at` includes them.
    added_days = models.PositiveIntegerField(default=0)
    is_suspended = models.BooleanField("suspended", default=False)
    is_revoked = models.BooleanField("revoked", default=False)
    # When it was suspended or revoked. Should the payment turn out to stand, the member is owed
    # its time from then on. A revoked lease without this has ended for good.
    owed_from = models.DateTimeField(null=True)
    is_reminded = models.BooleanField("reminded", default=False)

    objects = LeaseQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["ends_at"], condition=Q(is_reminded=False), name="lease_to_remind")
        ]
        constraints = [
            models.UniqueConstraint(fields=["line", "payment"], name="one_lease_a_paid_line"),
            models.CheckConstraint(
                condition=Q(ends_at__gt=F("starts_at")), name="lease_has_length"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.line} for member {self.user_id}"

    @property
    def status(self) -> str:
        now = timezone.now()
        if self.is_revoked or now >= self.usable_until or self.line.order.is_void:
            return "ended"
        if self.is_suspended:
            return "suspended"
        if now < self.starts_at:
            return "scheduled"
        return "active" if now < self.ends_at else "grace"

    @property
    def is_ending_soon(self) -> bool:
        return self.status in ("active", "grace") and self.ends_at - timezone.now() <= ENDING_SOON

    @property
    def days_left(self) -> int:
        return math.ceil((self.ends_at - timezone.now()) / timedelta(days=1))

    @property
    def percent_left(self) -> int:
        share = (self.ends_at - timezone.now()) / (self.ends_at - self.starts_at)
        return round(100 * min(max(share, 0), 1))


class LeaseSeat(models.Model):
    """A copy beyond the owner's own. It lasts while the owner's leases have that many."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="seats_given")
    game = models.ForeignKey(Game, models.CASCADE, related_name="lease_seats")
    number = models.PositiveSmallIntegerField()
    holder = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="seats_held"
    )
    # Cleared when its link is used.
    token = models.CharField(max_length=43, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["owner", "game", "number"], name="lease_seat_once"),
            models.UniqueConstraint(fields=["owner", "game", "holder"], name="one_seat_a_friend"),
            models.UniqueConstraint(
                fields=["token"], condition=~Q(token=""), name="seat_token_once"
            ),
            models.CheckConstraint(condition=Q(number__range=(2, 9)), name="seat_2_to_9"),
        ]

    def __str__(self) -> str:
        return f"Seat {self.number} of member {self.owner_id}'s {self.game}"

    def get_absolute_url(self) -> str:
        return reverse("seat_invitation", args=[self.token])


class DefaultAccess(models.Model):
    """One row: how to get at a game that has no link or instructions of its own."""

    access_url = models.CharField("link", max_length=1000, blank=True, validators=[launch_address])
    access_instructions = models.TextField("instructions", blank=True)

    class Meta:
        verbose_name = verbose_name_plural = "default access"
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_default_access")]

    def __str__(self) -> str:
        return "Default access"
