from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def find_winners(apps: Any, schema_editor: Any) -> None:
    """The seats still know who won, even where the guild has been disbanded."""
    seats = apps.get_model("matches", "Seat").objects.filter(game=OuterRef("game"))
    team = seats.exclude(beat="").values("team")[:1]
    apps.get_model("community", "GuildMatch").objects.update(winning_team=Subquery(team))


class Migration(migrations.Migration):
    dependencies = [("community", "0002_winning_team"), ("matches", "0006_earlier_winners")]
    operations = [migrations.RunPython(find_winners, migrations.RunPython.noop)]
