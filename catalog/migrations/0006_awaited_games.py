from typing import Any

from django.db import migrations
from django.utils import timezone


def mark_awaited_games(apps: Any, schema_editor: Any) -> None:
    """A game that a file gave as due in some month or year is not out on the first day of it."""
    games = apps.get_model("catalog", "Game").objects
    ahead = games.filter(released_on__gt=timezone.localdate(), is_sample=False)
    for game in ahead.exclude(release_precision="day").exclude(imported_from=""):
        if {"released_on", "release_precision"}.isdisjoint(game.edited_fields):
            games.filter(pk=game.pk).update(is_unreleased=True)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0005_undoing_imports")]

    operations = [migrations.RunPython(mark_awaited_games, migrations.RunPython.noop)]
