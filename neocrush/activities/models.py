from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from crosshoc_site.foundation.web.periods import Period
from neocrush.clubs.models import Club, Guild
from neocrush.matches.models import Match, Seat
from neocrush.rewards.tallies import Measure
from neocrush.tournaments.models import Tournament


class GuildMatch(models.Model):
    """The home guild is team 1."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="guild_matches")
    game = models.OneToOneField(Match, models.CASCADE, related_name="guild_match")
    home = models.ForeignKey(Guild, models.SET_NULL, "+", null=True)
    away = models.ForeignKey(Guild, models.SET_NULL, "+", null=True)
    # A team and not a guild, so that the result outlives both guilds.
    winning_team = models.PositiveSmallIntegerField(null=True)

    def __str__(self) -> str:
        return self.game.title

    @property
    def guild_ids(self) -> dict[int, int | None]:
        """By team."""
        return {1: self.home_id, 2: self.away_id}

    @property
    def winner_name(self) -> str:
        return self.game.teams[self.winning_team] if self.winning_team else ""


class Hunt(Period):
    club = models.ForeignKey(Club, models.CASCADE, related_name="hunts")
    title = models.CharField(max_length=80)
    reward = models.CharField(max_length=200, blank=True)
    targets = models.JSONField(help_text="By measure.")

    def __str__(self) -> str:
        return self.title


class Hunter(models.Model):
    hunt = models.ForeignKey(Hunt, models.CASCADE, related_name="hunters", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    reached = models.JSONField(default=dict, help_text="By measure.")
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["hunt", "user"], name="one_hunter_each")]

    def __str__(self) -> str:
        return str(self.user)


class Goal(Period):
    club = models.ForeignKey(Club, models.CASCADE, related_name="goals")
    title = models.CharField(max_length=80)
    reward = models.CharField(max_length=200, blank=True)
    measure = models.CharField(max_length=12, choices=Measure)
    target = models.PositiveBigIntegerField()
    reached_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title


class Contribution(models.Model):
    goal = models.ForeignKey(Goal, models.CASCADE, related_name="contributions", db_index=False)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="contributions")
    amount = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["goal", "seat"], name="each_game_once")]

    def __str__(self) -> str:
        return str(self.amount)


class Note(models.Model):
    """A mentor's comment on one move of a replay."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="notes")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    move = models.PositiveIntegerField()
    text = models.CharField(max_length=500)

    class Meta:
        ordering = ["move", "id"]

    def __str__(self) -> str:
        return self.text[:60]


class BroadcastQuerySet(models.QuerySet["Broadcast"]):
    def on_air(self) -> "Broadcast | None":
        return self.filter(is_live=True).select_related("game", "tournament").first()


class Broadcast(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="broadcasts")
    title = models.CharField(max_length=80)
    game = models.ForeignKey(Match, models.SET_NULL, "+", null=True)
    tournament = models.ForeignKey(Tournament, models.SET_NULL, "+", null=True)
    began_at = models.DateTimeField(default=timezone.now)
    is_live = models.BooleanField(default=True)

    objects = BroadcastQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["club"], condition=Q(is_live=True), name="one_channel")
        ]

    def __str__(self) -> str:
        return self.title


class Remark(models.Model):
    broadcast = models.ForeignKey(Broadcast, models.CASCADE, related_name="remarks")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    text = models.CharField(max_length=280)

    def __str__(self) -> str:
        return self.text[:60]
