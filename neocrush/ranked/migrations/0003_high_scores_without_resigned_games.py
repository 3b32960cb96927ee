from typing import Any

from django.db import migrations
from django.db.models import Exists, F, OuterRef, Subquery
from django.db.models.functions import Coalesce


def drop_resigned_scores(apps: Any, schema_editor: Any) -> None:
    seats = (
        apps.get_model("matches", "Seat")
        .objects.filter(user=OuterRef("user"), game__status="completed")
        .exclude(game__mode__in=["puzzle", "level", "lesson"])
        .annotate(score=F("running_score") + F("perfect_bonus"))
    )
    is_resigned = Exists(seats.filter(ending="resigned", score=OuterRef("high_score")))
    best = seats.exclude(ending="resigned").order_by("-score").values("score")[:1]
    wrong = apps.get_model("competition", "PlayerStats").objects.filter(is_resigned)
    wrong.update(high_score=Coalesce(Subquery(best), 0))


class Migration(migrations.Migration):
    dependencies = [
        ("competition", "0002_ratings_and_seasons"),
        ("matches", "0006_earlier_winners"),
    ]
    operations = [migrations.RunPython(drop_resigned_scores, migrations.RunPython.noop)]
