"""Billing's own records: handled events, Stripe's customers, and the test checkout's sessions."""

import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from deck.models.orders import Order


class ProcessedEvent(models.Model):
    """Something that must happen once: an event applied, a mail sent, a day's reconciliation."""

    key = models.CharField(max_length=300, primary_key=True)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key

    @classmethod
    def claim(cls, key: str) -> bool:
        """True for the first to ask. If their transaction fails, the next one is first."""
        return cls.objects.get_or_create(key=key)[1]


class StripeCustomer(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    is_live = models.BooleanField()
    customer_id = models.CharField(max_length=255)
    email = models.CharField(max_length=254, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "is_live"], name="one_customer")]

    def __str__(self) -> str:
        return self.customer_id


class TrialSession(models.Model):
    """The test checkout's own record of a session: what Stripe would keep on its side."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    order = models.OneToOneField(Order, models.CASCADE, related_name="trial_session")
    amount_cents = models.PositiveIntegerField()
    currency = models.CharField(max_length=3)
    expires_at = models.DateTimeField()
    paid_at = models.DateTimeField(null=True)
    renewing_stopped_at = models.DateTimeField(null=True)
    is_cancelled = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Test session of {self.order}"
