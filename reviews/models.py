from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from catalog.models import Game


class ReviewQuerySet(models.QuerySet["Review"]):
    def shown(self) -> Self:
        return self.filter(is_hidden=False)


class Review(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="reviews")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="reviews")
    rating = models.PositiveSmallIntegerField()
    comment = models.TextField(blank=True)
    is_hidden = models.BooleanField(default=False)
    is_sample = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = ReviewQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "user"], name="one_review_a_member"),
            models.CheckConstraint(condition=models.Q(rating__range=(1, 10)), name="rated_1_to_10"),
        ]

    def __str__(self) -> str:
        return f"{self.user} on {self.game}"
