import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from neocrush.achievements.catalogue import Achievement, achievements


class Unlock(models.Model):
    """An achievement that a member has earned. Its id is in the link that shares it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="unlocks", db_index=False
    )
    key = models.CharField(max_length=30)
    unlocked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="each_unlock_once")]

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return reverse("neocrush:unlock", args=[self.pk])

    @property
    def achievement(self) -> Achievement:
        return achievements()[self.key]
