from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from catalog.models.games import Game
from catalog.models.labels import Genre


class SaleQuerySet(models.QuerySet["Sale"]):
    def running(self) -> Self:
        now = timezone.now()
        return self.filter(starts_at__lte=now, ends_at__gt=now)


class Sale(models.Model):
    name = models.CharField(max_length=100, help_text="Only staff see it.")
    percent = models.PositiveSmallIntegerField(
        "percent off",
        validators=[MinValueValidator(1), MaxValueValidator(90)],
        help_text="It comes off prepaid leases. A game that is in two sales gets the larger.",
    )
    starts_at = models.DateTimeField("from", help_text="In UTC.")
    ends_at = models.DateTimeField("until")
    is_for_all = models.BooleanField("every game", default=False)
    games = models.ManyToManyField(Game, blank=True, related_name="sales")
    genres = models.ManyToManyField(Genre, blank=True, related_name="sales")
    # Whether the games' stored prices have it. It differs from the dates until a job catches up.
    is_listed = models.BooleanField(default=False, editable=False)

    objects = SaleQuerySet.as_manager()

    class Meta:
        ordering = ["-starts_at"]
        constraints = [
            models.CheckConstraint(
                condition=Q(ends_at__gt=F("starts_at")),
                name="sale_has_length",
                violation_error_message="A sale has to end after it begins.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_running(self) -> bool:
        return self.starts_at <= timezone.now() < self.ends_at

    @property
    def covers(self) -> Q:
        """Its games, as they are now."""
        if self.is_for_all:
            return Q(pk__isnull=False)
        genre_ids = list(self.genres.values_list("pk", flat=True))
        game_ids = list(self.games.values_list("pk", flat=True))
        return Q(pk__among=game_ids) | Q(genre_keys__has_any_id=genre_ids)
