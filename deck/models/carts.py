from django.conf import settings
from django.db import models

from catalog.models import Game
from catalog.models.labels import MAX_LABEL_LENGTH


class CartLine(models.Model):
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="cart_lines", db_index=False
    )
    game = models.ForeignKey(Game, models.CASCADE, related_name="cart_lines")
    platform = models.CharField(max_length=MAX_LABEL_LENGTH, blank=True)
    months = models.PositiveSmallIntegerField()
    copies = models.PositiveSmallIntegerField()
    # Only to tell the member that it has changed. It is never what is charged.
    shown_monthly_price = models.DecimalField(max_digits=9, decimal_places=2)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["user", "game"], name="in_cart_once")]

    def __str__(self) -> str:
        return str(self.game)
