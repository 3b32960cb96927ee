"""When a game comes out, which may be known only roughly, and how that is written."""

from django.db import models
from django.utils import timezone
from django.utils.dateformat import format as format_date


class Precision(models.TextChoices):
    DAY = "day"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"


class Released(models.Model):
    released_on = models.DateField(
        null=True, blank=True, help_text="For a month, quarter or year, its first day."
    )
    release_precision = models.CharField(max_length=7, choices=Precision, default=Precision.DAY)
    is_unreleased = models.BooleanField(
        "not out yet",
        default=False,
        help_text="It cannot be leased or reviewed until this is cleared. A game whose exact "
        "date is ahead needs no tick, and comes out by itself.",
    )

    class Meta:
        abstract = True

    @property
    def year(self) -> int | None:
        return self.released_on.year if self.released_on else None

    @property
    def is_upcoming(self) -> bool:
        return self.is_unreleased or self._is_dated_ahead

    @property
    def _is_dated_ahead(self) -> bool:
        return self.released_on is not None and self.released_on > timezone.localdate()

    @property
    def arrival_text(self) -> str:
        """When an upcoming game is due, unless that is unknown or may have passed."""
        is_due_this_year = self.release_precision == Precision.YEAR and (
            self.year == timezone.localdate().year
        )
        return self.release_text if self._is_dated_ahead or is_due_this_year else ""

    @property
    def release_in_iso(self) -> str:
        """ISO 8601 has no quarters, so one is given as its year."""
        lengths: dict[str, int] = {
            Precision.DAY: len("2026-11-18"),
            Precision.MONTH: len("2026-11"),
        }
        written = self.released_on.isoformat() if self.released_on else ""
        return written[: lengths.get(self.release_precision, len("2026"))]

    @property
    def release_text(self) -> str:
        """The release date, no more exact than it is known."""
        if self.released_on is None:
            return ""
        if self.release_precision == Precision.QUARTER:
            return f"Q{(self.released_on.month + 2) // 3} {self.released_on.year}"
        formats: dict[str, str] = {Precision.MONTH: "M Y", Precision.YEAR: "Y"}
        return format_date(self.released_on, formats.get(self.release_precision, "j M Y"))
