from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from crosshoc_site.foundation.web.zones import LAST_YEAR


class Period(models.Model):
    """Something that opens and closes by the clock alone."""

    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(
                condition=Q(ends_at__gt=F("starts_at")),
                name="%(app_label)s_%(class)s_ends_after_it_starts",
                violation_error_message="It must end after it starts.",
            )
        ]

    def clean(self) -> None:
        if self.ends_at and self.ends_at.year > LAST_YEAR:
            raise ValidationError({"ends_at": "That year cannot be meant."})

    @property
    def has_begun(self) -> bool:
        return self.starts_at <= timezone.now()

    @property
    def is_over(self) -> bool:
        return self.ends_at <= timezone.now()

    @property
    def is_open(self) -> bool:
        return self.has_begun and not self.is_over


def open_at(moment: datetime) -> Q:
    return Q(starts_at__lte=moment, ends_at__gt=moment)
