import uuid
from datetime import datetime, timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from crosshoc_site.accounts.models import Mascot, User, mascot_url
from neocrush.engine import chance
from neocrush.engine.player import RULES_VERSION, Setup, Swap

MAX_PLAYERS = 8
DEFAULT_PLAYERS = 4
MIN_SECONDS, DEFAULT_SECONDS, MAX_SECONDS = 10, 120, 1800


class GameType(models.TextChoices):
    QUICK_PLAY = "quick_play"
    MULTIPLAYER = "multiplayer"


class Mode(models.TextChoices):
    PRACTICE = "practice"
    BATTLE = "battle"


class Status(models.TextChoices):
    WAITING = "waiting"
    ACTIVE = "active"
    PAUSED = "paused"
    COMPLETED = "completed"
    CANCELLED = "cancelled"


OVER = [Status.COMPLETED, Status.CANCELLED]


class MatchQuerySet(models.QuerySet["Game"]):
    def locked(self) -> Self:
        """Every change to a game or its seats holds this lock, taken in id order."""
        return self.select_for_update(no_key=True).order_by("id")

    def with_seats(self) -> Self:
        return self.prefetch_related(models.Prefetch("seats", Seat.objects.select_related("user")))

    def visible_to(self, user: User | None) -> Self:
        own = Seat.objects.filter(user=user, game=models.OuterRef("pk"))
        return self.filter(Q(private=False) | models.Exists(own) if user else Q(private=False))


class Game(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game_type = models.CharField(max_length=12, choices=GameType)
    mode = models.CharField(max_length=12, choices=Mode)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    host = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="hosted_games"
    )
    max_players = models.PositiveSmallIntegerField()
    time_limit = models.PositiveSmallIntegerField(help_text="In seconds.")
    private = models.BooleanField(default=False)
    hints = models.BooleanField(default=False)
    seed = models.CharField(max_length=64, editable=False)
    rules_version = models.PositiveSmallIntegerField(default=RULES_VERSION)

    created_at = models.DateTimeField(default=timezone.now)
    starts_at = models.DateTimeField(null=True)
    paused_at = models.DateTimeField(null=True)
    paused_for = models.DurationField(default=timedelta)
    finished_at = models.DateTimeField(null=True)
    # When the ticker next has to act: to begin the game, end it, or close its idle room.
    due_at = models.DateTimeField(null=True)
    needs_settling = models.BooleanField(default=False)
    # Raised by every change, so that clients can tell an old broadcast from a new one.
    version = models.PositiveIntegerField(default=0)

    objects = MatchQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="game_due"),
            models.Index(
                fields=["finished_at"], condition=Q(needs_settling=True), name="game_unsettled"
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(status__in=OVER, due_at=None)
                | (~Q(status__in=OVER) & Q(due_at__isnull=False)),
                name="a_game_is_due_until_it_is_over",
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_mode_display()} {str(self.pk)[:8]}"

    def get_absolute_url(self) -> str:
        return reverse("neocrush:game", args=[self.pk])

    @property
    def setup(self) -> Setup:
        return Setup(self.seed, rules_version=self.rules_version)

    @property
    def seed_hash(self) -> str:
        return chance.seed_hash(self.seed)

    @property
    def is_solo(self) -> bool:
        return self.game_type == GameType.QUICK_PLAY

    @property
    def is_over(self) -> bool:
        return self.status in OVER

    def play_ms(self, moment: datetime) -> int:
        """Milliseconds of play up to a moment since the last pause."""
        played = moment - (self.starts_at or moment) - self.paused_for
        return played // timedelta(milliseconds=1)

    def seat_of(self, user_id: int | None) -> "Seat | None":
        return next((s for s in self.seats.all() if user_id and s.user_id == user_id), None)


class Ending(models.TextChoices):
    TIME = "time", "Played to the end"
    DECLARED = "declared", "Stopped early"
    RESIGNED = "resigned", "Resigned"


class Seat(models.Model):
    """One player in one game. Its board and figures are copies of what its moves give."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="seats"
    )
    ends_at = models.DateTimeField(null=True)
    ending = models.CharField(max_length=10, choices=Ending, blank=True)

    board = models.JSONField(null=True)
    seq = models.PositiveIntegerField(default=0)
    running_score = models.PositiveBigIntegerField(default=0)
    legal_moves = models.PositiveIntegerField(default=0)
    gems_matched = models.PositiveIntegerField(default=0)
    combos_created = models.PositiveIntegerField(default=0)
    power_ups_used = models.PositiveIntegerField(default=0)
    doubled_moves = models.PositiveSmallIntegerField(default=0)

    perfect_bonus = models.PositiveBigIntegerField(default=0)
    is_held = models.BooleanField("held for its pace", default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["game", "user"], name="one_seat_a_player")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.user.username if self.user else "Former member"

    @property
    def avatar_url(self) -> str:
        return self.user.avatar_url if self.user else mascot_url(Mascot.ROBOT)

    @property
    def score(self) -> int:
        return self.running_score + self.perfect_bonus

    def is_playing_at(self, moment: datetime) -> bool:
        return not self.ending and self.ends_at is not None and moment < self.ends_at


class Move(models.Model):
    """A recorded swap, legal or a miss. With the seed, these give the whole game again."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="moves", db_index=False)
    seq = models.PositiveIntegerField()
    source = models.PositiveSmallIntegerField()
    target = models.PositiveSmallIntegerField()
    at_ms = models.PositiveIntegerField(help_text="Time of play, without pauses.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["seat", "seq"], name="each_swap_once")]

    def __str__(self) -> str:
        return f"Swap {self.seq}"

    @property
    def swap(self) -> Swap:
        return Swap(self.source, self.target, self.at_ms)
