"""A census is taken anew for each version of the catalog.

That is done at once if the catalog is small, or else in the background while the database answers.
"""

import threading
import time

from django.core.cache import caches

from catalog.browse.overview import Overview, current_overview
from catalog.census.counting import Census

CHECKED_EVERY_SECONDS = 3.0
# How long a large catalog's filters and orders can go without a new review, lease or wish.
RETAKEN_AFTER_SECONDS = 900

_taking = threading.Lock()


def census_for(overview: Overview) -> Census | None:
    """None while a large catalog's is out of date."""
    cache = caches["local"]
    if (census := _current(overview)) is None and not overview.is_large:
        with _taking:
            census = _current(overview) or Census(overview.version, is_large=False)
            cache.set("census", census, None)
    elif not census or time.monotonic() - census.taken_at > RETAKEN_AFTER_SECONDS:
        cache.set("census wanted", overview.version)
    return census


def _current(overview: Overview) -> Census | None:
    census: Census | None = caches["local"].get("census")
    return census if census and census.version == overview.version else None


def keep_current() -> None:
    """Only in a process that serves lists, and not for a version that an import has left behind."""
    cache = caches["local"]
    wanted = cache.get("census wanted")
    if wanted and wanted == (overview := current_overview()).version:
        cache.set("census", Census(wanted, is_large=overview.is_large), None)
    cache.set("census wanted", None)
