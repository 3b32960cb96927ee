import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from deck.models.orders import Order, OrderLine
from deck.money import amount


class Dispute(models.TextChoices):
    OPEN = "open"
    WON = "won"
    LOST = "lost"


class Payment(models.Model):
    """Money received. It is unique on the provider's id for it, so it can count only once."""

    order = models.ForeignKey(Order, models.PROTECT, related_name="payments")
    number = models.CharField(max_length=20, unique=True)
    reference = models.CharField(max_length=255, unique=True)
    payment_intent = models.CharField(max_length=255, blank=True, db_index=True)
    amount_cents = models.PositiveIntegerField()
    currency = models.CharField(max_length=3)
    # The part of the amount that is tax, if Stripe Tax worked it out.
    tax_cents = models.PositiveIntegerField(null=True)
    # Names and addresses, as they were on the day. Stripe asks for the buyer's only for tax.
    seller = models.TextField(default="Crosshoc")
    buyer = models.TextField(blank=True)
    paid_at = models.DateTimeField()
    # Not what was quoted, so it has bought no time unless staff accept it.
    is_held = models.BooleanField("held", default=False)
    refunded_cents = models.PositiveIntegerField(default=0)
    refunding_cents = models.PositiveIntegerField(default=0)
    dispute = models.CharField(max_length=4, choices=Dispute, blank=True)
    # What lost disputes have taken, which can be a part of it.
    lost_cents = models.PositiveIntegerField(default=0)
    # Set while nothing that it bought stands.
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["paid_at", "id"]

    def __str__(self) -> str:
        return self.reference

    def get_absolute_url(self) -> str:
        return reverse("receipt", args=[self.order_id, self.pk])

    @property
    def shown_amount(self) -> str:
        """A payment that is held can be in another currency than the shop's."""
        return amount(self.amount_cents, self.currency)

    @property
    def net_cents(self) -> int:
        return self.amount_cents - (self.tax_cents or 0)

    @property
    def kept_cents(self) -> int:
        return max(self.amount_cents - self.refunded_cents - self.lost_cents, 0)


class Refund(models.Model):
    """Money that goes back. One of our own is stored first, and sent until the provider has it."""

    class State(models.TextChoices):
        WAITING = "waiting", "To be sent"
        PENDING = "pending", "On its way"
        SENT = "sent"
        REFUSED = "refused"
        FAILED = "failed", "Failed or reversed"

    class Origin(models.TextChoices):
        STAFF = "staff"
        WITHDRAWN = "withdrawn", "Game no longer on offer"
        DASHBOARD = "dashboard", "Stripe's Dashboard"
        DISPUTE = "dispute", "Lost dispute"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    payment = models.ForeignKey(Payment, models.CASCADE, related_name="refunds")
    amount_cents = models.PositiveIntegerField()
    # The leases that end once it is sent. With none, it ends them only by emptying the payment.
    lines = models.ManyToManyField(OrderLine, related_name="+")
    origin = models.CharField(max_length=9, choices=Origin, default=Origin.STAFF)
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    attempt = models.PositiveIntegerField(default=0)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"Refund of {self.payment}"

    @property
    def titles(self) -> str:
        return ", ".join(line.title for line in self.lines.all())


UNDER_WAY = [Refund.State.WAITING, Refund.State.PENDING]


class RefundRequest(models.Model):
    """The games that a member wants refunded. What is said about it is in a support thread."""

    payment = models.ForeignKey(Payment, models.CASCADE, related_name="refund_requests")
    lines = models.ManyToManyField(OrderLine, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Request for a refund of {self.payment}"

    @property
    def titles(self) -> str:
        return ", ".join(line.title for line in self.lines.all())
