from typing import Any

from django.db import migrations
from django.db.models import Exists, F, OuterRef, Q

# The weakest first, so that the strongest rival is the one that stays.
RIVALS = {"easy": "easy", "medium": "medium", "hard": "hard", "people": ""}


def mark_winners(apps: Any, schema_editor: Any) -> None:
    seats = apps.get_model("matches", "Seat").objects.annotate(
        score=F("running_score") + F("perfect_bonus")
    )
    rivals = seats.filter(game=OuterRef("game")).exclude(pk=OuterRef("pk"))
    unbeaten = rivals.filter(~Q(ending="resigned"), score__gte=OuterRef("score"))
    winners = seats.filter(
        ~Exists(unbeaten), ~Q(ending="resigned"), game__status="completed", team=None
    )
    for name, bot in RIVALS.items():
        winners.filter(Exists(rivals.filter(bot=bot))).update(beat=name)


class Migration(migrations.Migration):
    dependencies = [("matches", "0005_club_life")]
    operations = [migrations.RunPython(mark_winners, migrations.RunPython.noop)]
