from collections.abc import Collection, Iterable
from itertools import chain

from django.db import transaction
from django.utils import timezone

from catalog import services
from catalog.models import CatalogState, FormerGame, Neighbours, PastLibrary
from crosshoc_site.foundation.database.bulk import insert_objects


def train(libraries: Iterable[Collection[int]]) -> int:
    """Learn from these members' games and the shop's history. Return for how many games."""
    # NumPy is slow to import, and no page needs it.
    from catalog.recommending.ease import learn

    successors = dict(FormerGame.objects.values_list("pk", "game"))
    past = PastLibrary.objects.values_list("game_ids", flat=True).iterator()
    current = [tuple({successors.get(pk, pk) for pk in each}) for each in chain(libraries, past)]
    rows = [Neighbours(**each._asdict()) for each in learn(current)]
    with transaction.atomic():
        # First, since its lock makes two trainings that end together take turns.
        services.catalog_changed()
        CatalogState.objects.update(trained_at=timezone.now())
        Neighbours.objects.all().delete()
        insert_objects(Neighbours, rows)
    return len(rows)
