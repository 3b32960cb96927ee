from django.db import models
from django.db.models import Q

from catalog.models.choices import Badge
from catalog.models.fields import KeysField

IN_A_GROUP = Q(group_key__isnull=False)


class CountedGame(models.Model):
    """A copy of the columns that lists filter a published game by. See `catalog/counting.py`."""

    # No foreign key, since a deleted game's rows stay until they are tidied away.
    game_id = models.BigIntegerField(db_index=True)
    revision = models.BigIntegerField(db_index=True)
    # 1 counts the game. -1 cancels its previous row, whose values it repeats.
    weight = models.SmallIntegerField()
    # The parent's id, on its own rows and on its editions'. Null for a game that stands alone.
    group_key = models.BigIntegerField(null=True)

    rating_tenths = models.SmallIntegerField()
    price_cents = models.IntegerField(default=0)
    was_cents = models.IntegerField(null=True)
    release_key = models.DateField(db_index=True)
    is_adult = models.BooleanField()
    is_unreleased = models.BooleanField()
    is_fit_for_top = models.BooleanField()
    is_sold_out = models.BooleanField(default=False)
    is_with_access = models.BooleanField(default=False)
    badge = models.CharField(max_length=12)
    release_precision = models.CharField(max_length=7)
    # On PostgreSQL, a migration gives each of these a GIN index.
    genre_keys = KeysField()
    platform_keys = KeysField()
    tag_keys = KeysField()
    developer_keys = KeysField()
    # For `available` with `platform`, which is too seldom asked to need an index.
    available_keys = KeysField(default=",")

    class Meta:
        indexes = [
            models.Index(fields=["badge"], condition=Q(badge=Badge.NEW), name="counted_new"),
            models.Index(fields=["group_key"], condition=IN_A_GROUP, name="counted_groups"),
        ]

    def __str__(self) -> str:
        return f"{self.weight:+} for game {self.game_id}"
