"""A list's filters as conditions on `Game`, for its games, and on `CountedGame`, for its counts.

The two tables name their columns alike, so most conditions serve both.
"""

import math

from django.db.models import Q

from catalog.browse import periods
from catalog.browse.overview import Overview
from catalog.browse.query import LABELS, CatalogQuery
from catalog.decks import Deck
from catalog.models.games import by_any_studio
from catalog.models.querying import FIT_FOR_TOP, HAS_OWN_ACCESS, ON_SALE, SOLD_OUT
from crosshoc_site.foundation.web.money import in_cents

NOTHING = Q(pk__in=[])


def on_games(query: CatalogQuery, overview: Overview, deck: Deck) -> list[Q]:
    conditions = _on_both(query, overview) + [FIT_FOR_TOP] * query.is_top
    if query.available:
        conditions += [~SOLD_OUT] + [HAS_OWN_ACCESS] * deck.needs_own_access
    if query.available and query.platform:
        free = has_any_id("free_platform", label_ids("platform", query, overview))
        conditions.append(Q(free_platform_keys="") | free)
    if query.developer:
        conditions.append(by_any_studio(label_ids("developer", query, overview)))
    if query.section == "new":
        # This leaves out no game, but spares a walk through all that are still to come.
        conditions.append(Q(release_key__lte=overview.last_new_release))
    return conditions


def on_counts(query: CatalogQuery, overview: Overview, deck: Deck) -> list[Q]:
    conditions = _on_both(query, overview) + [Q(is_fit_for_top=True)] * query.is_top
    if query.available:
        conditions += [Q(is_sold_out=False)] + [Q(is_with_access=True)] * deck.needs_own_access
    if query.available and query.platform:
        conditions.append(has_any_id("available", label_ids("platform", query, overview)))
    if query.developer:
        conditions.append(has_any_id("developer", label_ids("developer", query, overview)))
    return conditions


def has_any_id(kind: str, ids: list[int]) -> Q:
    return Q((f"{kind}_keys__has_any_id", sorted(ids)))


def label_ids(kind: str, query: CatalogQuery, overview: Overview) -> list[int]:
    """The ids of the platforms, studios or tags that the query names."""
    return [each.id for each in overview.labels_named(LABELS[kind], getattr(query, kind)).values()]


def _on_both(query: CatalogQuery, overview: Overview) -> list[Q]:
    kinds = [kind for kind in ("platform", "tag") if getattr(query, kind)]
    labels = [has_any_id(kind, label_ids(kind, query, overview)) for kind in kinds]
    return [*labels, *_by_genres(query, overview), *_by_dates(query, overview), *_by_bounds(query)]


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
    if query.available:
        conditions.append(Q(is_unreleased=False, release_key__lte=today))
    if query.range:
        conditions.append(periods.released_in(query.range, query.calendar_month, query.day, today))
    if query.metric not in ("", "all-time"):
        year = today.year if query.metric == "year" else int(query.metric)
        conditions.append(periods.released_between(year, year))
    if query.year_min or query.year_max:
        conditions.append(periods.released_between(query.year_min, query.year_max))
    return conditions


def _by_bounds(query: CatalogQuery) -> list[Q]:
    conditions = [ON_SALE] if query.section == "sale" else []
    if query.rating_min is not None:
        # An unrated game is stored as 0, but has no rating that could reach any bound.
        conditions.append(Q(rating_tenths__gte=max(math.ceil(query.rating_min * 10), 1)))
    if query.price_max is not None:
        conditions.append(Q(price_cents__lte=in_cents(query.price_max)))
    return conditions
