from django.conf import settings
from django.db import models
from django.utils import timezone


class GoneNotice(models.Model):
    """What became of the page at an address, and of those below it, for one reader or for all."""

    address = models.CharField(max_length=120, db_index=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    text = models.CharField(max_length=200)
    onward_url = models.CharField(max_length=120)
    onward_label = models.CharField(max_length=40)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.address
