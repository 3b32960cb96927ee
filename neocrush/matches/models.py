import uuid
from datetime import datetime, timedelta
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property
from pydantic import TypeAdapter

from crosshoc_site.foundation.accounts.models import Mascot, User, mascot_url
from neocrush.clubs.models import Mentorship
from neocrush.engine.bosses import Fight
from neocrush.engine.duel import Duel, Side, setup_for
from neocrush.engine.player import RULES_VERSION, Player, Setup, Swap
from neocrush.engine.terms import PLAIN, Terms
from neocrush.matches.choices import (
    HINTED_MODES,
    ONE_TRY_MODES,
    OVER,
    SPEED_SECONDS,
    TEAMS,
    Bot,
    Cancellation,
    Ending,
    GameType,
    Mode,
    Status,
    mode_label,
)

_MILLISECOND = timedelta(milliseconds=1)
_TERMS, _DUEL = TypeAdapter(Terms), TypeAdapter(Duel)


# `Match.is_contest` and `Seat.score`, for queries.
IS_CONTEST = Q(rated=True) | Q(game_type=GameType.TOURNAMENT)
SEAT_SCORE = F("running_score") + F("perfect_bonus")


class MatchQuerySet(models.QuerySet["Match"]):
    def locked(self) -> Self:
        """Every change to a game or its seats holds this lock, taken in id order."""
        return self.select_for_update(no_key=True).order_by("id")

    def with_seats(self) -> Self:
        return self.prefetch_related(models.Prefetch("seats", Seat.objects.select_related("user")))

    def finished_by(self, player: User) -> Self:
        """The latest comes first. They are loaded for `matches/history.html`."""
        games = self.filter(seats__user=player, status=Status.COMPLETED)
        return games.with_seats().select_related("event_try").order_by("-finished_at", "id")

    def unfinished_by(self, player: User) -> Self:
        games = self.filter(seats__user=player, seats__ending="").exclude(status__in=OVER)
        return games.order_by("-created_at")

    def visible_to(self, user: User | None) -> Self:
        if user is None:
            return self.filter(private=False)
        seats = Seat.objects.filter(game=models.OuterRef("pk"))
        pupils = Mentorship.objects.filter(mentor=user, is_accepted=True).values("newcomer")
        # A daily's board is the one that the mentor has yet to play.
        coached = Q(mode__in=HINTED_MODES) & models.Exists(seats.filter(user__in=pupils))
        visible = Q(private=False) | models.Exists(seats.filter(user=user)) | coached
        # Staff judge held results, but get no look at a board that is still in play.
        judges = user.is_staff and user.has_perm("matches.change_seat")
        return self.filter(visible | Q(status__in=OVER) if judges else visible)


class Match(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game_type = models.CharField(max_length=12, choices=GameType)
    mode = models.CharField(max_length=12, choices=Mode)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    host = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="hosted_games"
    )
    max_players = models.PositiveSmallIntegerField()
    time_limit = models.PositiveSmallIntegerField(null=True, help_text="In seconds, if timed.")
    title = models.CharField(max_length=80, blank=True)
    # A copy, so that the game replays whatever becomes of its puzzle, boss or level.
    stored_terms = models.JSONField(default=dict)
    for_leaderboards = models.BooleanField(default=True)
    private = models.BooleanField(default=False)
    rated = models.BooleanField(default=False)
    hints = models.BooleanField(default=False)
    even_odds = models.BooleanField(default=False, help_text="Weaker players get a head start.")
    invitees = models.ManyToManyField(
        settings.AUTH_USER_MODEL,
        related_name="invitations",
        help_text="If any, only they may join.",
    )
    rematch = models.OneToOneField("self", models.SET_NULL, null=True, related_name="previous")
    team_names = models.JSONField(default=list, help_text="If any, nobody can change teams.")
    round = models.PositiveSmallIntegerField(default=1, help_text="Of rematches or a tournament.")
    seed = models.CharField(max_length=64, editable=False)
    # As it was published at the start, which is what the seed is checked against.
    seed_hash = models.CharField(max_length=64, editable=False, default="")
    secret_until = models.DateTimeField(null=True, help_text="For a seed that others play too.")
    rules_version = models.PositiveSmallIntegerField(default=RULES_VERSION)

    created_at = models.DateTimeField(default=timezone.now)
    starts_at = models.DateTimeField(null=True)
    paused_at = models.DateTimeField(null=True)
    paused_for = models.DurationField(default=timedelta)
    finished_at = models.DateTimeField(null=True)
    cancelled_for = models.CharField(max_length=8, choices=Cancellation, blank=True)
    # Whose turn it is and until when, as a copy of what the moves give.
    turn = models.JSONField(null=True)
    # A duel's ice and attacks, likewise.
    stored_duel = models.JSONField(null=True)
    # When the scheduler next has to act: to begin the game, end it, or close its idle room.
    due_at = models.DateTimeField(null=True)
    needs_settling = models.BooleanField(default=False)
    # Raised by every change, so that clients can tell an old broadcast from a new one.
    version = models.PositiveIntegerField(default=0)

    objects = MatchQuerySet.as_manager()

    # Set by `game_cache`, which reads a game again if its seats change.
    fixed_seats: list["Seat"] | None = None
    # The value of `stored_duel` that was last read, and its duel.
    _read_duel: tuple[object, Duel | None] = (None, None)

    class Meta:
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="game_due"),
            models.Index(
                fields=["-created_at"],
                condition=Q(due_at__isnull=False, private=False),
                name="game_in_lobby",
            ),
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
        return f"{Mode(self.mode).label} {str(self.pk)[:8]}"

    def get_absolute_url(self) -> str:
        return reverse("neocrush:game", args=[self.pk])

    def get_mode_display(self) -> str:  # type: ignore[no-redef]
        of_event = self.mode == Mode.LEVEL and hasattr(self, "event_try")
        return mode_label(self.mode, of_event=of_event)

    @cached_property
    def terms(self) -> Terms:
        return read_terms(self.stored_terms)

    @property
    def setup(self) -> Setup:
        return Setup(self.seed, self.time_limit is not None, self.rules_version, self.terms)

    @property
    def is_duel(self) -> bool:
        return self.mode == Mode.DUEL

    @property
    def duel(self) -> Duel | None:
        """Nothing until a duel has begun."""
        if self._read_duel[0] is not self.stored_duel:
            self._read_duel = self.stored_duel, read_duel(self.stored_duel)
        return self._read_duel[1]

    def keep_duel(self, duel: Duel) -> None:
        self.stored_duel = _DUEL.dump_python(duel, mode="json")
        self._read_duel = self.stored_duel, duel

    @property
    def name(self) -> str:
        if self.rated:
            return "Ranked duel" if self.is_duel else "Ranked game"
        if self.even_odds:
            return "Battle with even odds"
        is_speedy = self.mode == Mode.BATTLE and self.time_limit == SPEED_SECONDS
        return self.title or (Mode.SPEED.label if is_speedy else self.get_mode_display())

    @property
    def is_contest(self) -> bool:
        """One against one with something at stake, which `contests.py` guards."""
        return self.rated or self.game_type == GameType.TOURNAMENT

    @property
    def is_shown_late(self) -> bool:
        """A duel's rivals get different gems, so neither board gives anything away."""
        return self.is_contest and not self.is_duel

    @property
    def teams(self) -> dict[int, str]:
        return dict(enumerate(self.team_names, 1)) or TEAMS

    @property
    def seated(self) -> list["Seat"]:
        """The same as `seats.all()`, whose manager takes longer to make than a swap to play."""
        return self.fixed_seats or list(self.seats.all())

    @property
    def player_ids(self) -> list[int]:
        return [seat.user_id for seat in self.seated if seat.user_id]

    @property
    def is_full(self) -> bool:
        return len(self.seats.all()) >= self.max_players

    @property
    def seed_is_public(self) -> bool:
        return self.is_over and not (self.secret_until and timezone.now() < self.secret_until)

    @property
    def can_pause(self) -> bool:
        return self.is_solo and self.mode not in ONE_TRY_MODES

    @property
    def allows_hints(self) -> bool:
        return self.mode in HINTED_MODES and not self.terms.drill

    @property
    def is_solo(self) -> bool:
        return self.game_type == GameType.QUICK_PLAY

    @property
    def is_over(self) -> bool:
        return self.status in OVER

    def play_ms(self, moment: datetime) -> int:
        """Milliseconds of play up to a moment since the last pause."""
        played = moment - (self.starts_at or moment) - self.paused_for
        return played // _MILLISECOND

    def moment_at(self, play_ms: int) -> datetime:
        """For games with others, which have no pauses."""
        return (self.starts_at or self.created_at) + timedelta(milliseconds=play_ms)

    def seat_of(self, user_id: int | None) -> "Seat | None":
        for seat in self.seated if user_id else ():
            if seat.user_id == user_id:
                return seat
        return None


def read_duel(stored: dict[str, Any] | None) -> Duel | None:
    return _DUEL.validate_python(stored) if stored else None


def read_terms(stored: dict[str, Any]) -> Terms:
    return _TERMS.validate_python(stored) if stored else PLAIN


def store_terms(terms: Terms) -> dict[str, Any]:
    return dict(_TERMS.dump_python(terms, mode="json", exclude_defaults=True))


class Seat(models.Model):
    """One player in one game. Its board and figures are copies of what its moves give."""

    game = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="seats"
    )
    team = models.PositiveSmallIntegerField(null=True, choices=TEAMS)
    earlier_score = models.PositiveBigIntegerField(default=0, help_text="From earlier rounds.")
    head_start = models.PositiveIntegerField(default=0, help_text="It counts only for the rank.")
    rating = models.IntegerField(null=True, help_text="Before this game, if it is rated.")
    rating_change = models.IntegerField(null=True)
    is_in_rated_game = models.BooleanField(default=False, help_text="Until the game is over.")
    as_guest = models.BooleanField(default=False)
    bot = models.CharField(max_length=6, choices=Bot, blank=True)
    bot_moves_at = models.DateTimeField(null=True)
    # Without a clock, this is empty until play has stopped.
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
    tally = models.PositiveBigIntegerField(default=0)
    stored_fight = models.JSONField(null=True)

    perfect_bonus = models.PositiveBigIntegerField(default=0)
    beat = models.CharField(
        max_length=6, blank=True, help_text='For a winner: "people", or else the strongest bot.'
    )
    is_held = models.BooleanField("held for its pace", default=False)

    # Its state in the engine at some earlier swap, which spares a replay from the start.
    known_player: Player | None = None

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(
                fields=["bot_moves_at"], condition=Q(bot_moves_at__isnull=False), name="bot_due"
            )
        ]
        constraints = [
            models.UniqueConstraint(fields=["game", "user"], name="one_seat_a_player"),
            models.UniqueConstraint(
                fields=["user"], condition=Q(is_in_rated_game=True), name="one_rated_game_at_once"
            ),
        ]

    def __str__(self) -> str:
        return f"Seat {self.pk}"

    @property
    def name(self) -> str:
        if self.bot:
            earlier = sum(s.bot == self.bot and s.pk < self.pk for s in self.game.seats.all())
            return f"{self.get_bot_display()} bot {earlier + 1 if earlier else ''}".rstrip()
        return user.name if (user := self.user) else "Former member"

    @property
    def avatar_url(self) -> str:
        return user.avatar_url if (user := self.user) else mascot_url(Mascot.ROBOT)

    @cached_property
    def face(self) -> tuple[str, str]:
        """Its name and avatar, which go out with every swap of its game."""
        return self.name, self.avatar_url

    @property
    def score(self) -> int:
        return self.running_score + self.perfect_bonus

    @property
    def reached(self) -> int:
        """How far it came with its goal. Where that is the final score, the bonus is part of it."""
        return self.score if self.game.terms.is_for_final_score else self.tally

    @property
    def total(self) -> int:
        return self.earlier_score + self.score

    @property
    def place(self) -> int:
        return self.game.seated.index(self)

    @property
    def setup(self) -> Setup:
        return setup_for(self.game.seed, self.place) if self.game.is_duel else self.game.setup

    @property
    def side(self) -> Side | None:
        return duel.sides[self.place] if (duel := self.game.duel) else None

    @property
    def fight(self) -> Fight | None:
        return Fight(**self.stored_fight) if self.stored_fight else None

    def is_playing_at(self, moment: datetime) -> bool:
        has_time = self.ends_at is None or moment < self.ends_at
        return self.board is not None and not self.ending and has_time

    def swaps(self) -> list[Swap]:
        moves = self.moves.order_by("seq").values_list("source", "target", "at_ms")
        return [Swap(*move) for move in moves]


class Move(models.Model):
    """A recorded swap, legal or a miss. With the seed, these give the whole game again."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="moves", db_index=False)
    seq = models.PositiveIntegerField()
    source = models.PositiveSmallIntegerField()
    target = models.PositiveSmallIntegerField()
    at_ms = models.PositiveBigIntegerField(help_text="Time of play, without pauses.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["seat", "seq"], name="each_swap_once")]

    def __str__(self) -> str:
        return f"Swap {self.seq}"

    @property
    def swap(self) -> Swap:
        return Swap(self.source, self.target, self.at_ms)
