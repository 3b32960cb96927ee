from django.conf import settings
from django.db import models
from django.utils import timezone


class Trophy(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="trophies")
    key = models.CharField(max_length=60, help_text="What it is for, so that it is given once.")
    title = models.CharField(max_length=140)
    place = models.PositiveSmallIntegerField(null=True)
    url = models.CharField(max_length=100)
    credit_cents = models.PositiveIntegerField(default=0)
    given_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="each_trophy_once")]

    def __str__(self) -> str:
        return self.title
