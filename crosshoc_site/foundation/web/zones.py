"""Forms whose times are typed in the writer's own time zone."""

from datetime import UTC, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.utils import timezone

LAST_YEAR = 2200


class LocalTimeField(forms.DateTimeField):
    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value and not 2000 <= value.year <= LAST_YEAR:
            raise forms.ValidationError("That year cannot be meant.")


class ZonedForm(forms.Form):
    """`local-time.js` fills in the zone. Without it, times are read as UTC."""

    zone = forms.CharField(widget=forms.HiddenInput, required=False)

    @property
    def writers_zone(self) -> tzinfo:
        name = self.data.get("zone", "")
        return ZoneInfo(name) if name and name in available_timezones() else UTC

    def full_clean(self) -> None:
        with timezone.override(self.writers_zone):
            super().full_clean()
