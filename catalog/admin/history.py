"""Entries in a game's history that say what a value was, and what it became."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib.admin.models import CHANGE, LogEntry
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator, capfirst

from catalog.models import Game

LONGEST_VALUE = 80


def describe(form: forms.BaseForm, formsets: Iterable[Any]) -> str:
    fields = [_change(form[name], form.cleaned_data[name]) for name in form.changed_data]
    lists = [
        f"{each.model._meta.verbose_name_plural} edited" for each in formsets if each.has_changed()
    ]
    return " ".join(f"{capfirst(change)}." for change in fields + lists) or "No change."


def _change(field: forms.BoundField, value: Any) -> str:
    if isinstance(field.field, forms.FileField):
        return f"{field.label} {'uploaded' if value else 'removed'}"
    return f"{field.label}: {_shown(field.initial)} → {_shown(value)}"


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | QuerySet):
        value = ", ".join(map(str, value))
    return "none" if value in (None, "") else f"“{Truncator(str(value)).chars(LONGEST_VALUE)}”"


def log(request: HttpRequest, games: Iterable[Game], message: str, action: int = CHANGE) -> None:
    if games := list(games):
        LogEntry.objects.log_actions(request.user.pk, games, action, message)  # type: ignore[arg-type]
