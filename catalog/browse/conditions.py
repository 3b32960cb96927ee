"""A list's filters as conditions on `Game`, for its games, and on `CountedGame`, for its counts.

The two tables name their columns alike, so most conditions serve both.
"""

import math

from django.db.models import Q

from catalog.browse import periods
from catalog.browse.overview import Overview
from catalog.browse.query import LABELS, CatalogQuery
from catalog.models.games import FIT_FOR_TOP, with_any_label

NOTHING = Q(pk__in=[])


def on_games(query: CatalogQuery, overview: Overview) -> list[Q]:
    labels = [with_any_label(kind, ids) for kind, ids in _label_ids(query, overview).items()]
    return [*labels, *[FIT_FOR_TOP] * query.is_top, *_on_both(query, overview)]


def on_counts(query: CatalogQuery, overview: Overview) -> list[Q]:
    labels = [has_any_id(kind, ids) for kind, ids in _label_ids(query, overview).items()]
    return [*labels, *[Q(is_fit_for_top=True)] * query.is_top, *_on_both(query, overview)]


def has_any_id(kind: str, ids: list[int]) -> Q:
    return Q((f"{kind}_keys__has_any_id", sorted(ids)))


def _on_both(query: CatalogQuery, overview: Overview) -> list[Q]:
    return [*_by_genres(query, overview), *_by_dates(query, overview), *_by_bounds(query)]


def _label_ids(query: CatalogQuery, overview: Overview) -> dict[str, list[int]]:
    return {
        kind: [each.id for each in overview.labels_named(model, slugs).values()]
        for kind, model in LABELS.items()
        if (slugs := getattr(query, kind))
    }


def _by_genres(query: CatalogQuery, overview: Overview) -> list[Q]:
    if not all(map(overview.genre_named, query.genre)):
        return [NOTHING]
    wanted, excluded = (sorted(overview.genre_ids(each)) for each in (query.genre, query.exclude))
    groups = [[pk] for pk in wanted] if query.match == "all" else [wanted]
    conditions = [has_any_id("genre", ids) for ids in groups if ids]
    return [*conditions, ~has_any_id("genre", excluded)] if excluded else conditions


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
