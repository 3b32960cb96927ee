from django.conf import settings
from django.db import models

STARTING_RATING = 1000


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
    last_played = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "player stats"

    def __str__(self) -> str:
        return str(self.user)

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
