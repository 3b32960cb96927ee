import uuid

from django.db import models
from django.urls import reverse

from neocrush.matches.models import Match, Seat


class Dare(models.Model):
    """A score that its player has offered for others to beat. Its id is the link to send."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    seat = models.OneToOneField(Seat, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Dare of seat {self.seat_id}"

    def get_absolute_url(self) -> str:
        return reverse("neocrush:dare", args=[self.pk])


class DareTry(models.Model):
    dare = models.ForeignKey(Dare, models.CASCADE, related_name="tries")
    game = models.OneToOneField(Match, models.CASCADE, related_name="dare_try")

    def __str__(self) -> str:
        return f"Try {self.pk}"
