from collections.abc import Collection, Iterator
from contextlib import contextmanager

from catalog.models import Game, Screenshot
from catalog.pictures import with_smaller_copies
from crosshoc_site.foundation.files.deleting import delete_on_commit


@contextmanager
def removing_unused_pictures(game_ids: Collection[int]) -> Iterator[None]:
    """Once the change is committed, delete these games' uploads that no game has any longer."""
    covers = Game.objects.exclude(cover="").values_list("cover", flat=True)
    screenshots = Screenshot.objects.exclude(image="").values_list("image", flat=True)
    names = {*covers.filter(pk__among=game_ids), *screenshots.filter(game__id__among=game_ids)}
    yield
    if names:
        names -= {*covers.filter(cover__in=names), *screenshots.filter(image__in=names)}
    for name in names:
        for each in with_smaller_copies(name):
            delete_on_commit(each)
