import uuid
from datetime import datetime, timedelta
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string, salted_hmac

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.http import absolute
from neocrush.clubs.models import Club, GameNight, Guild
from neocrush.matches.choices import CONTEST_MODES, DEFAULT_SECONDS, OVER, Mode
from neocrush.matches.models import Match, MatchQuerySet, Seat
from neocrush.tournaments.arena.rules import STREAK_DOUBLES_AFTER
from neocrush.tournaments.formats import Result

MAX_ENTRANTS, MAX_ROUNDS, MAX_PRIZE_CENTS = 256, 15, 100_000
CHECK_IN_LASTS = timedelta(minutes=15)
MAX_NOTICE_LENGTH, NOTICE_SHOWN_FOR = 140, timedelta(minutes=3)
# No two look alike from the back of a room, and without vowels they spell nothing.
CODE_LENGTH, CODE_LETTERS = 6, "CDFGHJKMNPQRTVWX234679"


class Format(models.TextChoices):
    KNOCKOUT = "knockout"
    SWISS = "swiss"
    ARENA = "arena"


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
    mode = models.CharField(max_length=12, choices=CONTEST_MODES, default=Mode.BATTLE.value)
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
    def is_of_duels(self) -> bool:
        return self.mode == Mode.DUEL

    @property
    def is_arena(self) -> bool:
        return self.format == Format.ARENA

    @property
    def organisers_url(self) -> str:
        return self.arena.panel_url if self.is_arena else self.get_absolute_url()

    @property
    def picture_url(self) -> str:
        """Chat programs keep a picture for as long as its address stays the same."""
        return reverse("neocrush:tournament_picture", args=[self.pk], query={"as": self.status})

    @property
    def running_games(self) -> MatchQuerySet:
        undecided = self.pairings.filter(first_points=None).values("game")
        return Match.objects.filter(pk__in=undecided).exclude(status__in=OVER)

    @property
    def game_count(self) -> int:
        return self.pairings.filter(game__status=Status.COMPLETED).count()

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
        indexes = [
            models.Index(
                fields=["tournament"], condition=models.Q(first_points=None), name="pairing_in_play"
            )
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


def new_code() -> str:
    while Arena.objects.filter(code=(code := get_random_string(CODE_LENGTH, CODE_LETTERS))):
        pass
    return code


class Arena(models.Model):
    """What only an arena has. It and its players change under their tournament's lock."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, primary_key=True)
    minutes = models.PositiveSmallIntegerField()
    ends_at = models.DateTimeField(null=True, help_text="No game is drawn after this.")
    code = models.CharField(max_length=CODE_LENGTH, unique=True)
    allows_guests = models.BooleanField(default=False)
    has_teams = models.BooleanField(default=False)
    is_locked = models.BooleanField(default=False)
    notice = models.CharField(max_length=MAX_NOTICE_LENGTH, blank=True)
    noticed_at = models.DateTimeField(null=True)
    night = models.ForeignKey(GameNight, models.SET_NULL, "arenas", null=True)
    occasion = models.DateTimeField(null=True, help_text="Which of the night's dates it is for.")

    def __str__(self) -> str:
        return self.tournament.name

    def save(self, **options: Any) -> None:
        self.code = self.code or new_code()
        super().save(**options)

    @property
    def key(self) -> str:
        """Part of its links, so that they cannot be guessed and need no rate limit."""
        return salted_hmac("arena", self.code, algorithm="sha256").hexdigest()[:12]

    @property
    def door_url(self) -> str:
        return reverse("neocrush:arena_door", args=[self.code], query={"key": self.key})

    @property
    def short_address(self) -> str:
        """Where to type the code."""
        return absolute(reverse("neocrush:arena_code")).partition("://")[2]

    @property
    def screen_url(self) -> str:
        return reverse("neocrush:arena_screen", args=[self.code], query={"key": self.key})

    @property
    def panel_url(self) -> str:
        return reverse("neocrush:arena_panel", args=[self.pk])

    @property
    def is_out_of_time(self) -> bool:
        return self.ends_at is not None and self.ends_at <= timezone.now()

    @property
    def current_notice(self) -> str:
        is_fresh = self.noticed_at and timezone.now() < self.noticed_at + NOTICE_SHOWN_FOR
        return self.notice if is_fresh and not self.tournament.is_over else ""

    def player_of(self, user: User | None) -> "ArenaPlayer | None":
        return self.players.in_order().filter(entrant__user=user).first() if user else None


class ArenaPlayerQuerySet(models.QuerySet["ArenaPlayer"]):
    def in_order(self) -> Self:
        """That of the standings, loaded to be shown."""
        unshown = ["password", "last_login", "date_joined", "email", "first_name", "last_name"]
        loaded = self.select_related("entrant__user").defer(
            *(f"entrant__user__{n}" for n in unshown)
        )
        return loaded.order_by("-points", "-score", "entrant__seed")


class ArenaPlayer(models.Model):
    """An entrant of an arena, where to have withdrawn is to have paused."""

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="players")
    entrant = models.OneToOneField(Entrant, models.CASCADE, related_name="+")
    guild = models.ForeignKey(Guild, models.SET_NULL, "+", null=True, help_text="Their team.")
    came_as_guest = models.BooleanField(default=False, help_text="Or from outside the club.")
    joins_club = models.BooleanField(default=False, help_text="Once this guest has signed up.")
    is_removed = models.BooleanField(default=False)
    ready_at = models.DateTimeField(null=True, help_text="Empty while they have a game.")
    waits = models.PositiveSmallIntegerField(default=0)
    is_passed_over = models.BooleanField(default=False)
    # A `rules.Tally` of their games.
    points = models.PositiveIntegerField(default=0)
    score = models.PositiveBigIntegerField(default=0)
    games = models.PositiveSmallIntegerField(default=0)
    wins = models.PositiveSmallIntegerField(default=0)
    streak = models.PositiveSmallIntegerField(default=0)
    last_rival = models.PositiveSmallIntegerField(null=True)

    objects = ArenaPlayerQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Arena player {self.pk}"

    @property
    def user(self) -> User:
        return self.entrant.user

    @property
    def summary(self) -> str:
        facts = {
            "Guest": self.user.is_guest,
            f"Won {self.wins} of {self.games}": self.games,
            "Paused": self.entrant.has_withdrawn and not self.entrant.place,
            "Not checked in": not self.entrant.is_checked_in,
        }
        return " · ".join(words for words, holds in facts.items() if holds)

    @property
    def is_on_fire(self) -> bool:
        return self.streak >= STREAK_DOUBLES_AFTER


class BestMove(models.Model):
    """The move that scored most in one of an arena's games."""

    seat = models.OneToOneField(Seat, models.CASCADE, related_name="+")
    seq = models.PositiveIntegerField()
    points = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return f"Swap {self.seq} of seat {self.seat_id}"
