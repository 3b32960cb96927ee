from django.conf import settings
from django.db import models
from django.utils import timezone

from neocrush.matches.choices import CONTEST_MODES, Mode
from neocrush.matches.models import Match, Seat
from neocrush.ranked.skill import PROVISIONAL_GAMES, STARTING_RATING, Skill


class Division(models.IntegerChoices):
    BRONZE = 1
    SILVER = 2
    GOLD = 3
    PLATINUM = 4
    DIAMOND = 5


class PlayerStats(models.Model):
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="stats"
    )
    total_games = models.PositiveIntegerField(default=0)
    total_score = models.PositiveBigIntegerField(default=0)
    high_score = models.PositiveBigIntegerField(default=0)
    gems_matched = models.PositiveBigIntegerField(default=0)
    combos_created = models.PositiveBigIntegerField(default=0)
    win_streak = models.PositiveIntegerField(default=0)
    best_win_streak = models.PositiveIntegerField(default=0)
    rating = models.IntegerField(default=STARTING_RATING)
    # The rating before rounding, and how unsure it is.
    mu = models.FloatField(default=Skill().mu)
    sigma = models.FloatField(default=Skill().sigma)
    rated_games = models.PositiveIntegerField(default=0)
    duel_mu = models.FloatField(default=Skill().mu)
    duel_sigma = models.FloatField(default=Skill().sigma)
    rated_duels = models.PositiveIntegerField(default=0)
    division = models.PositiveSmallIntegerField(choices=Division, default=Division.BRONZE)
    last_played = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "player stats"

    def __str__(self) -> str:
        return str(self.user)

    @property
    def provisional(self) -> bool:
        return self.rated_games < PROVISIONAL_GAMES

    @property
    def duel_rating(self) -> int:
        return self.skill_at(Mode.DUEL).rating

    @property
    def duel_provisional(self) -> bool:
        return self.rated_duels < PROVISIONAL_GAMES

    def rating_at(self, mode: str) -> int:
        return self.duel_rating if mode == Mode.DUEL else self.rating

    def skill_at(self, mode: str) -> Skill:
        is_duel = mode == Mode.DUEL
        return Skill(self.duel_mu, self.duel_sigma) if is_duel else Skill(self.mu, self.sigma)

    @property
    def average_score(self) -> int:
        games = self.total_games
        return (2 * self.total_score + games) // (2 * games) if games else 0


class Standing(models.Model):
    """A player's score on one leaderboard, kept up so that reading one never adds up results."""

    board = models.CharField(max_length=12, help_text='"total", or "best:" and a time limit.')
    period = models.CharField(max_length=20, help_text='"all", or such as "weekly:2026-12-21".')
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="standings")
    score = models.PositiveBigIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["board", "period", "-score", "id"], name="standing_order")]
        constraints = [
            models.UniqueConstraint(fields=["board", "period", "user"], name="one_standing_each")
        ]

    def __str__(self) -> str:
        return f"{self.board} {self.period}: {self.score}"


class Season(models.Model):
    month = models.DateField(primary_key=True, help_text="Its first day.")
    champion_credit_cents = models.PositiveIntegerField(
        default=0, help_text="Store credit for the winner of each division."
    )
    closed_at = models.DateTimeField(null=True, editable=False)
    is_rewarded = models.BooleanField(default=False, editable=False)

    def __str__(self) -> str:
        return f"{self.month:%B %Y}"


class SeasonEntry(models.Model):
    season = models.ForeignKey(Season, models.CASCADE, related_name="entries")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="seasons")
    division = models.PositiveSmallIntegerField(choices=Division)
    points = models.IntegerField(default=0)
    games = models.IntegerField(default=0)
    rating = models.IntegerField(default=STARTING_RATING)
    # Both are fixed when the season closes.
    place = models.PositiveIntegerField(null=True)
    movement = models.SmallIntegerField(default=0, help_text="1 for promotion, -1 for relegation.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["season", "user"], name="one_season_entry")]

    def __str__(self) -> str:
        return f"{self.user} in {self.season}"


class RatedResult(models.Model):
    """What one game did to one player's rating and season, so that voiding it can undo that."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="rated_result")
    # Duels count for no season.
    entry = models.ForeignKey(SeasonEntry, models.CASCADE, related_name="results", null=True)
    opponent = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, "+", null=True)
    points = models.PositiveSmallIntegerField()
    mu_change = models.FloatField()
    rated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Result of {self.seat}"


class Strike(models.Model):
    """A rated game that was cancelled because this player never moved, or left at once."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="strikes")
    game = models.ForeignKey(Match, models.CASCADE, related_name="+")
    given_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Strike for {self.user}"


class Ticket(models.Model):
    """A place in the queue for a ranked game. It lapses unless its holder keeps asking."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="ticket"
    )
    mode = models.CharField(max_length=12, choices=CONTEST_MODES, default=Mode.BATTLE.value)
    rating = models.IntegerField()
    joined_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Ticket of {self.user}"
