from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from deck.models.orders import Order


class CreditEntry(models.Model):
    """One line of a member's ledger, never changed once it is written.

    Each has the next number and the balance after it. Two checkouts that both start from the
    same line therefore cannot both be stored, whatever the locks did.
    """

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, related_name="credit_entries", db_index=False
    )
    number = models.PositiveIntegerField()
    cents = models.IntegerField()
    balance_cents = models.PositiveIntegerField()
    note = models.CharField(max_length=200)
    # What it is for, such as an order's spending or a prize, which can then be entered only once.
    key = models.CharField(max_length=200, unique=True)
    order = models.ForeignKey(Order, models.PROTECT, null=True, related_name="credit_entries")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "credit entry"
        verbose_name_plural = "store credit"
        constraints = [
            models.UniqueConstraint(fields=["user", "number"], name="credit_in_sequence"),
            models.CheckConstraint(condition=~Q(cents=0), name="credit_moves"),
        ]

    def __str__(self) -> str:
        return self.note

    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs | {"force_insert": True})
