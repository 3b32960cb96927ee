import uuid
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from neocrush.clubs.models import Club
from neocrush.matches.models import DEFAULT_SECONDS, Match
from neocrush.tournaments.formats import Result

MAX_ENTRANTS, MAX_ROUNDS, MAX_PRIZE_CENTS = 256, 15, 100_000
CHECK_IN_LASTS = timedelta(minutes=15)


class Format(models.TextChoices):
    KNOCKOUT = "knockout"
    SWISS = "swiss"


class Status(models.TextChoices):
    WAITING = "waiting", "Sign-up is open"
    ACTIVE = "active", "In play"
    COMPLETED = "completed", "Finished"
    CANCELLED = "cancelled"


class Tournament(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=80)
    description = models.TextField(max_length=1000, blank=True)
    format = models.CharField(max_length=8, choices=Format, default=Format.KNOCKOUT)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING, db_index=True)
    organiser = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, "+", null=True)
    club = models.ForeignKey(
        Club, models.CASCADE, "tournaments", null=True, help_text="If any, only its members play."
    )
    max_players = models.PositiveSmallIntegerField(default=16)
    time_limit = models.PositiveSmallIntegerField(default=DEFAULT_SECONDS)
    rounds = models.PositiveSmallIntegerField(null=True)
    round = models.PositiveSmallIntegerField(default=0)
    prize = models.CharField(max_length=200, blank=True)
    prize_cents = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    starts_at = models.DateTimeField(null=True, help_text="Without one, it starts when it is full.")
    finished_at = models.DateTimeField(null=True)
    is_reminded = models.BooleanField(default=False)
    is_rewarded = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("neocrush:tournament", args=[self.pk])

    @property
    def room(self) -> str:
        return f"tournament.{self.pk}"

    @property
    def is_knockout(self) -> bool:
        return self.format == Format.KNOCKOUT

    @property
    def is_over(self) -> bool:
        return self.status in (Status.COMPLETED, Status.CANCELLED)

    @property
    def check_in_opens(self) -> datetime:
        return self.starts_at - CHECK_IN_LASTS if self.starts_at else self.created_at

    @property
    def is_checking_in(self) -> bool:
        return self.status == Status.WAITING and self.check_in_opens <= timezone.now()


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="entrances")
    is_checked_in = models.BooleanField(default=False)
    has_withdrawn = models.BooleanField(default=False)
    seed = models.PositiveSmallIntegerField(null=True, help_text="Given to those who start.")
    place = models.PositiveSmallIntegerField(null=True, help_text="Given at the end.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "user"], name="one_entrance")]

    def __str__(self) -> str:
        return str(self.user)


class Pairing(models.Model):
    """Its players are given by their seeds. It has points once it is decided."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="pairings")
    round = models.PositiveSmallIntegerField()
    table = models.PositiveSmallIntegerField()
    first = models.PositiveSmallIntegerField(null=True)
    second = models.PositiveSmallIntegerField(null=True)
    game = models.OneToOneField(Match, models.PROTECT, null=True, related_name="pairing")
    first_points = models.FloatField(null=True)
    second_points = models.FloatField(null=True)
    first_score = models.PositiveBigIntegerField(default=0)
    second_score = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["round", "table"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "round", "table"], name="one_pairing")
        ]

    def __str__(self) -> str:
        return f"Round {self.round}, table {self.table}"

    @property
    def is_decided(self) -> bool:
        return self.first_points is not None

    @property
    def result(self) -> Result:
        points = self.first_points or 0, self.second_points or 0
        scores = self.first_score, self.second_score
        return Result(self.round, (self.first, self.second), points, scores)
