"""Keeps usernames in the admin's history right after a member is renamed or deleted.

The history stores each row's `__str__`. Only a User's holds the username. Other rows say "member
7", so no text has to be searched.
"""

from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import CharField, QuerySet
from django.db.models.functions import Cast

from crosshoc_site.foundation.accounts.models import User


def follow_rename(user: User) -> None:
    _entries_for(User.objects.filter(pk=user.pk)).update(object_repr=user.username)


def forget(rows: QuerySet[Any]) -> None:
    """For a deleted account's rows, since a message is called by its first words."""
    _entries_for(rows).update(object_repr=f"A former member's {rows.model._meta.verbose_name}")


def _entries_for(rows: QuerySet[Any]) -> QuerySet[LogEntry]:
    ids = rows.annotate(as_text=Cast("pk", CharField())).values("as_text")
    kind = ContentType.objects.get_for_model(rows.model)
    return LogEntry.objects.filter(content_type=kind, object_id__in=ids)
