import uuid

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from catalog.models import Game
from catalog.models.games import MAX_TITLE_LENGTH
from catalog.models.labels import MAX_LABEL_LENGTH

MOST_COPIES = 9


class Provider(models.TextChoices):
    TEST = "test", "Test checkout"
    STRIPE = "stripe", "Stripe"


class OrderStatus(models.TextChoices):
    NEW = "new"
    OPEN = "open"
    PROCESSING = "processing"
    PAID = "paid"
    EXPIRED = "expired"
    FAILED = "failed"
    REVIEW = "review", "Needs review"


PAYABLE = [OrderStatus.NEW, OrderStatus.OPEN]
UNFINISHED = [*PAYABLE, OrderStatus.PROCESSING]


class Renewal(models.TextChoices):
    NONE = "none", "Prepaid"
    ON = "on", "Renews"
    PAST_DUE = "past_due", "Renewal failed"
    STOPPING = "stopping", "Will not renew"
    STOPPED = "stopped", "Stopped"


RENEWING = [Renewal.ON, Renewal.PAST_DUE]
SUBSCRIBED = [*RENEWING, Renewal.STOPPING]


def without_void(way: str = "") -> Q:
    """Leaves out what `Order.is_void`. `way` leads to the order, as "line__order__" does."""
    return Q(**{f"{way}is_live": True}) if settings.STRIPE_IS_LIVE else Q()


class Order(models.Model):
    """The server's quote, frozen. Only settlement.sync moves it on from `open`."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="orders")
    status = models.CharField(max_length=10, choices=OrderStatus, default=OrderStatus.NEW)
    provider = models.CharField(max_length=10, choices=Provider)
    is_live = models.BooleanField("real money", default=False)
    total_cents = models.PositiveIntegerField()
    credit_cents = models.PositiveIntegerField(default=0)
    currency = models.CharField(max_length=3, default="usd")
    includes_tax = models.BooleanField("Stripe Tax", default=False)
    code = models.ForeignKey("DiscountCode", models.PROTECT, null=True, related_name="orders")
    auto_renew = models.BooleanField(default=False)
    renewal = models.CharField(max_length=10, choices=Renewal, default=Renewal.NONE)
    # When the provider next charges. The lease may end later, if it had to follow another.
    renews_at = models.DateTimeField(null=True)
    is_from_cart = models.BooleanField(default=False)
    idempotency_key = models.CharField(max_length=255, blank=True)

    session_id = models.CharField(max_length=255, blank=True)
    checkout_url = models.TextField(blank=True)
    customer_id = models.CharField(max_length=255, blank=True)
    subscription_id = models.CharField(max_length=255, blank=True)
    # Stripe answers a repeated key with its first answer, even a 500, so that needs a new key.
    attempt = models.PositiveIntegerField(default=0)
    # Raised by every change, so that an answer fetched with no lock held can be seen to be stale.
    version = models.PositiveIntegerField(default=0)
    # When to ask the provider, should no event come. Null once nothing more is expected.
    sync_at = models.DateTimeField(null=True, default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["-created_at"]
        indexes = [
            models.Index(fields=["sync_at"], condition=Q(sync_at__isnull=False), name="order_due")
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
            models.CheckConstraint(
                condition=Q(credit_cents__lte=F("total_cents")), name="credit_within_total"
            ),
        ]

    def __str__(self) -> str:
        return f"Order {str(self.pk)[:8]}"

    def get_absolute_url(self) -> str:
        return reverse("order", args=[self.pk])

    @property
    def is_void(self) -> bool:
        """Test money buys nothing on a site that takes real money."""
        return settings.STRIPE_IS_LIVE and not self.is_live

    @property
    def due_cents(self) -> int:
        return self.total_cents - self.credit_cents

    @property
    def discount_cents(self) -> int:
        """What its code took off. `total_cents` is what was left."""
        return sum(line.discount_cents for line in self.lines.all()) if self.code_id else 0

    @property
    def titles(self) -> str:
        return ", ".join(line.title for line in self.lines.all())

    @property
    def onward_url(self) -> str:
        """Where its buyer goes next: to pay, or to see how it turned out."""
        is_open = self.status == OrderStatus.OPEN
        return self.checkout_url if is_open else reverse("order_return", args=[self.pk])


class OrderLine(models.Model):
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    game = models.ForeignKey(Game, models.PROTECT, related_name="order_lines")
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    platform = models.CharField(max_length=MAX_LABEL_LENGTH, blank=True)
    # Set only if the lease comes with units.
    offer = models.ForeignKey("Offer", models.PROTECT, null=True, related_name="order_lines")
    months = models.PositiveSmallIntegerField()
    copies = models.PositiveSmallIntegerField()
    monthly_price_cents = models.PositiveIntegerField()
    per_copy_cents = models.PositiveIntegerField()
    # Its share of what the order's code takes off.
    discount_cents = models.PositiveIntegerField(default=0)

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
        return self.per_copy_cents * self.copies - self.discount_cents

    @property
    def term(self) -> str:
        return f"{self.months} month{'s' * (self.months > 1)}"

    @property
    def interval(self) -> str:
        """As it reads after "every"."""
        return self.term.removeprefix("1 ")

    @property
    def terms(self) -> str:
        copies = f"{self.copies} {'copy' if self.copies == 1 else 'copies'}"
        return " · ".join(filter(None, [self.platform, self.term, copies]))


class OrderProblem(models.Model):
    """Something about an order that a person has to decide."""

    class Kind(models.TextChoices):
        MISMATCH = "mismatch", "Payment differs from the order"
        REFUND_FAILED = "failed", "Refund failed"
        DISPUTE = "dispute", "Dispute"
        PART_RETURNED = "part", "Part of a payment went back"

    order = models.ForeignKey(Order, models.CASCADE, related_name="problems")
    payment = models.ForeignKey("Payment", models.CASCADE, null=True, related_name="problems")
    kind = models.CharField(max_length=10, choices=Kind)
    # Tells this one from others of its kind, so that none is raised twice.
    key = models.CharField(max_length=300)
    details = models.TextField()
    created_at = models.DateTimeField("raised", default=timezone.now)
    closed_at = models.DateTimeField("closed", null=True)
    answer = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        verbose_name = "order to review"
        verbose_name_plural = "orders to review"
        constraints = [
            models.UniqueConstraint(fields=["order", "kind", "key"], name="concern_once")
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.order}"
