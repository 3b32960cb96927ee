"""The orders that a list can be in. Each can be read off an index of Game."""

from catalog.browse.query import CatalogQuery

Order = tuple[str, ...]

BEST_RATED = ("-rating_tenths", "id")
MOST_POPULAR = ("-popularity", "-rating_tenths", "id")
NEWEST = ("-release_key", "id")
OLDEST = ("release_key", "id")
SHUFFLED = ("shuffle_key", "id")
BY_SORT: dict[str, Order] = {
    "date-added": ("-created_at", "-id"),
    "name": ("sort_key", "id"),
    "release-date": NEWEST,
    "popularity": MOST_POPULAR,
    "average-rating": BEST_RATED,
    "price": ("price_cents", "id"),
}


def order_of(query: CatalogQuery) -> Order:
    if query.sort in BY_SORT:
        return BY_SORT[query.sort]
    if query.section == "new":
        return NEWEST
    if query.is_top or query.metric == "year":
        return BEST_RATED
    if query.metric:
        return MOST_POPULAR
    return OLDEST if query.range == "calendar" else SHUFFLED
