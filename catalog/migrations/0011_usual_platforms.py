from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import Count

from catalog.text import slug_of
from catalog.usual_platforms import names_for


def join_usual_platforms(apps: Any, schema_editor: Any) -> None:
    """Each keeps the name that most of its games have. Upgrading then refreshes the games."""
    platforms, same = apps.get_model("catalog", "Platform").objects, defaultdict(list)
    counted = platforms.filter(merged_into=None).annotate(count=Count("games"))
    for platform in counted.order_by("-count", "id"):
        same[names_for(platform.name) or names_for(platform.slug)].append(platform)
    same.pop((), None)
    for names, (kept, *others) in same.items():
        links = kept.games.through.objects
        for other in others:
            with_kept = links.filter(platform=kept).values("game")
            links.filter(platform=other).exclude(game__in=with_kept).update(platform=kept)
            links.filter(platform=other).delete()
            other.other_spellings.update(merged_into=kept)
            platforms.filter(pk=other.pk).update(merged_into=kept)
        for name in names:
            platforms.get_or_create(
                slug=slug_of(name), defaults={"name": name, "merged_into": kept}
            )


class Migration(migrations.Migration):
    dependencies = [("catalog", "0010_learned_recommendations")]
    operations = [migrations.RunPython(join_usual_platforms, migrations.RunPython.noop)]
