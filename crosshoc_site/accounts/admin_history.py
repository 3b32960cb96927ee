"""The admin's history keeps what each row was called, which often opens with a username."""

import re

from django.contrib.admin.models import LogEntry
from django.db.models import Q

from crosshoc_site.accounts.models import User

LONGEST_LABEL = 200


def rename(old: str, new: str) -> None:
    opens_with_it = Q(object_repr=old) | Q(object_repr__startswith=f"{old} ")
    for entry in LogEntry.objects.filter(opens_with_it).select_related("content_type"):
        if _is_named_after_a_member(entry):
            _relabel(entry, new + entry.object_repr[len(old) :])


def forget(name: str, stand_in: str) -> None:
    """For a deleted account, whose name also goes from the middle of quoted messages."""
    naming = LogEntry.objects.filter(object_repr__contains=name)
    for entry in naming.exclude(content_type__app_label="catalog"):
        _relabel(entry, re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", stand_in, entry.object_repr))


def _relabel(entry: LogEntry, label: str) -> None:
    entry.object_repr = label[:LONGEST_LABEL]
    entry.save(update_fields=["object_repr"])


def _is_named_after_a_member(entry: LogEntry) -> bool:
    """Or taking a game's or a club's name for a moment would rewrite its history."""
    model = entry.content_type.model_class() if entry.content_type else None
    return model is User or hasattr(model, "user")
