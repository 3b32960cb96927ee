"""The words and links around a list: its heading, chips, sort menu and pager."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from dateutil.relativedelta import relativedelta
from django.core.paginator import Paginator
from django.utils import timezone

from catalog.browse.listing import Page
from catalog.browse.overview import Overview
from catalog.browse.query import EVERYTHING, SORTS, CatalogQuery
from catalog.models import Developer, Label, Platform
from catalog.text import slug_of

SECTIONS = {"new": "New releases", "top": "Top games", "genres": "Genres"}
RANGES = {"30d": "Last 30 days", "week": "This week", "next": "Next week", "calendar": "Calendar"}
METRICS = {"year": "Best of the year", "all-time": "All-time top 250"}
MINE = {"deck": "In My Deck", "wishlist": "Wishlist"}
BOUNDS = {
    "year_min": "From {}",
    "year_max": "Until {}",
    "rating_min": "Rated {} and up",
    "price_max": "Up to ${}",
}
QUICK_FILTERS: list[tuple[str, str, Any]] = [
    ("New releases", "section", "new"),
    ("Up to $15", "price_max", Decimal(15)),
    ("Rated 9 and up", "rating_min", Decimal(9)),
]


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    is_current: bool = False


def metric_name(metric: str) -> str:
    return METRICS.get(metric) or f"Popular in {metric}"


@dataclass(frozen=True)
class Controls:
    query: CatalogQuery
    overview: Overview

    @property
    def is_front_page(self) -> bool:
        return self.query.without("sort") == EVERYTHING and self.query.page == 1

    @property
    def heading(self) -> str:
        query = self.query
        genres = [genre.name for genre in map(self.overview.genre_named, query.genre) if genre]
        candidates = [
            query.q and "Search results",
            MINE.get(query.mine),
            query.range == "calendar" and f"{self.month:%B %Y}",
            RANGES.get(query.range),
            query.metric and metric_name(query.metric),
            SECTIONS.get(query.section),
            len(genres) == 1 and genres[0],
        ]
        return next((str(candidate) for candidate in candidates if candidate), "Discover")

    @property
    def month(self) -> date:
        return self.query.month or timezone.localdate().replace(day=1)

    @property
    def neighbouring_months(self) -> list[Link]:
        months = [self.month + relativedelta(months=step) for step in (-1, 1)]
        return [Link(f"{month:%B %Y}", self.query.but(month=month).url) for month in months]

    @property
    def unknown_genres(self) -> list[str]:
        return [name for name in self.query.genre if not self.overview.genre_named(name)]

    @property
    def quick_filters(self) -> list[Link]:
        """Chips that switch a common filter on or off, and keep the rest."""
        cleared = EVERYTHING.but(sort=self.query.sort)
        links = [Link("All games", cleared.url, self.query.but() == cleared)]
        for label, name, value in QUICK_FILTERS:
            is_on = getattr(self.query, name) == value
            toggled = self.query.without(name) if is_on else self.query.but(**{name: value})
            links.append(Link(label, toggled.url, is_on))
        return links

    @property
    def adult_filter(self) -> Link:
        return Link("Adult games", self.query.but(adult=not self.query.adult).url, self.query.adult)

    @property
    def genre_options(self) -> list[dict[str, Any]]:
        chosen = list(map(self.overview.genre_named, self.query.genre))
        genres = self.overview.genres.values()
        return [{"genre": genre, "is_chosen": genre in chosen} for genre in genres]

    @property
    def parameters_besides_genres(self) -> list[tuple[str, str]]:
        return self.query.without("genre", "match").parameters

    @property
    def sorts(self) -> list[Link]:
        query = self.query
        return [Link(name, query.but(sort=s).url, s == query.sort) for s, name in SORTS.items()]

    @property
    def sort_name(self) -> str:
        return SORTS[self.query.sort]

    @property
    def removable_filters(self) -> list[Link]:
        """A link for each filter in force that no quick chip shows, leading to the list without."""
        query = self.query
        shown = {name for _, name, value in QUICK_FILTERS if getattr(query, name) == value}
        written = dict(query.parameters)
        labels = {
            "q": query.q and f"“{query.q}”",
            "section": SECTIONS.get(query.section),
            "range": RANGES.get(query.range),
            "metric": query.metric and metric_name(query.metric),
            "mine": MINE.get(query.mine),
        } | {name: form.format(written[name]) for name, form in BOUNDS.items() if name in written}
        links = [
            Link(label, query.without(name, *(["month"] if name == "range" else [])).url)
            for name, label in labels.items()
            if label and name not in shown
        ]
        return links + self._removable_names()

    def _removable_names(self) -> list[Link]:
        links = []
        for name in ("genre", "exclude", "platform", "developer"):
            values = getattr(self.query, name)
            for value in values:
                label = str(self._label_named(name, value) or value)
                others = tuple(other for other in values if other != value)
                url = self.query.but(**{name: others}).url
                links.append(Link(f"Not {label}" if name == "exclude" else label, url))
        return links

    def _label_named(self, parameter: str, value: str) -> Label | None:
        if parameter in ("genre", "exclude"):
            return self.overview.genre_named(value)
        model = Platform if parameter == "platform" else Developer
        return model.objects.filter(slug=slug_of(value)).first()


def pager(query: CatalogQuery, page: Page) -> dict[str, Any]:
    if page.count < 2 or page.number > page.count:
        return {}

    def url(number: int) -> str:
        return query.but(page=number).url if 1 <= number <= page.count else ""

    numbers = Paginator(range(page.count), 1).get_elided_page_range(
        page.number, on_each_side=1, on_ends=1
    )
    return {
        "previous": url(page.number - 1),
        "next": url(page.number + 1),
        "links": [
            Link(str(n), url(n) if isinstance(n, int) else "", n == page.number) for n in numbers
        ],
    }
