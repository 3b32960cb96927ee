"""What each of an address's filters asks of a game."""

import math
from collections.abc import Iterable

from django.db.models import Q

from catalog.browse import periods
from catalog.browse.overview import Overview
from catalog.browse.query import LABELS, CatalogQuery
from catalog.models import Game
from catalog.models.games import as_key

NOTHING = Q(pk__in=[])


def conditions_of(query: CatalogQuery, overview: Overview) -> list[Q]:
    labels = [_by_label(name, ids, overview) for name, ids in _label_ids(query, overview).items()]
    return [*labels, *_by_columns(query, overview)]


def census_conditions_of(query: CatalogQuery, overview: Overview) -> list[Q]:
    labels = [Q(**{f"{name}__in": ids}) for name, ids in _label_ids(query, overview).items()]
    return [*labels, *_by_columns(query, overview)]


def _by_columns(query: CatalogQuery, overview: Overview) -> list[Q]:
    return [*_by_genres(query, overview), *_by_dates(query, overview), *_by_bounds(query)]


def _label_ids(query: CatalogQuery, overview: Overview) -> dict[str, list[int]]:
    return {
        name: [each.id for each in overview.labels_named(model, slugs).values()]
        for name, model in LABELS.items()
        if (slugs := getattr(query, name))
    }


def _with_keys(column: str, keys: Iterable[int]) -> list[Q]:
    return [Q(**{f"{column}__holds": as_key(key)}) for key in sorted(keys)]


def _any(conditions: list[Q]) -> Q:
    return Q(*conditions, _connector=Q.OR) if conditions else NOTHING


def _by_genres(query: CatalogQuery, overview: Overview) -> list[Q]:
    if not all(map(overview.genre_named, query.genre)):
        return [NOTHING]
    wanted = _with_keys("genre_keys", overview.genre_ids(query.genre))
    unwanted = [~each for each in _with_keys("genre_keys", overview.genre_ids(query.exclude))]
    return unwanted + (wanted if query.match == "all" or not wanted else [_any(wanted)])


def _by_label(name: str, ids: list[int], overview: Overview) -> Q:
    """Reading every row would take too long in a large catalog, so that follows the links."""
    if name != "developer" and not overview.is_large:
        return _any(_with_keys(f"{name}_keys", ids))
    links = getattr(Game, f"{name}s").through._default_manager
    return Q(pk__in=links.filter(**{f"{name}__in": ids}).values("game_id"))


def _by_dates(query: CatalogQuery, overview: Overview) -> list[Q]:
    today, conditions = overview.today, []
    if query.section == "new":
        conditions.append(periods.new_releases(today))
    if query.range:
        conditions.append(periods.released_in(query.range, query.calendar_month, query.day, today))
    if query.metric not in ("", "all-time"):
        year = today.year if query.metric == "year" else int(query.metric)
        conditions.append(periods.released_between(year, year))
    if query.year_min or query.year_max:
        conditions.append(periods.released_between(query.year_min, query.year_max))
    return conditions


def _by_bounds(query: CatalogQuery) -> list[Q]:
    conditions = []
    if query.rating_min is not None:
        # An unrated game is stored as 0, but has no rating that could reach any bound.
        conditions.append(Q(rating_tenths__gte=max(math.ceil(query.rating_min * 10), 1)))
    if query.price_max is not None:
        conditions.append(Q(monthly_price__lte=math.floor(query.price_max)))
    return conditions
