from hashlib import sha256
from typing import Any

from django.db import migrations


def store_hashes(apps: Any, schema_editor: Any) -> None:
    """Earlier games worked their hash out from the seed whenever they showed it."""
    games = apps.get_model("matches", "Game").objects
    for game_id, seed in games.values_list("pk", "seed"):
        games.filter(pk=game_id).update(seed_hash=sha256(seed.encode()).hexdigest())


class Migration(migrations.Migration):
    dependencies = [("matches", "0002_modes_and_bots")]
    operations = [migrations.RunPython(store_hashes, migrations.RunPython.noop, elidable=True)]
