"""What recommendations are learned from, and what has been learned."""

from django.conf import settings
from django.db import models

from catalog.models.games import Game


class Neighbours(models.Model):
    """What liking one game says about others. Training replaces every row.

    The ids are no foreign keys, so that staff can delete games while it runs.
    """

    game_id = models.BigIntegerField(primary_key=True)
    # The share of all libraries that hold the game.
    share = models.FloatField(db_index=True)
    # Side by side, highest weight first.
    other_ids = models.JSONField()
    weights = models.JSONField()

    def __str__(self) -> str:
        return f"Neighbours of game {self.game_id}"


class PastLibrary(models.Model):
    """The games of one customer in a shop's earlier records. Who it was is not kept."""

    game_ids = models.JSONField()

    def __str__(self) -> str:
        return f"Library {self.pk}"


class Dismissal(models.Model):
    """A member has pressed "Not interested"."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="dismissals")
    game = models.ForeignKey(Game, models.CASCADE, related_name="dismissals")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "game"], name="dismissal_once")]

    def __str__(self) -> str:
        return f"Member {self.user_id} on {self.game}"
