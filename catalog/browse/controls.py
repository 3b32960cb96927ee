"""The words and links around a list: its heading, chips, sort menu and pager."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from dateutil.relativedelta import relativedelta
from django.core.paginator import Paginator
from django.utils import timezone
from django.utils.functional import cached_property

from catalog.browse.listing import Page
from catalog.browse.overview import Overview
from catalog.browse.paging import NEAR_THE_START
from catalog.browse.query import EVERYTHING, LABELS, PAGE_SIZE, SORTS, CatalogQuery
from catalog.text import slug_of
from crosshoc_site.foundation.web.money import in_cents, in_units, money

SECTIONS = {"new": "New releases", "top": "Top games", "genres": "Genres", "sale": "On sale"}
RANGES = {"30d": "Last 30 days", "week": "This week", "next": "Next week", "calendar": "Calendar"}
METRICS = {"year": "Best of the year", "all-time": "All-time top 250"}
MINE = {"deck": "In My Deck", "wishlist": "Wishlist"}
BOUNDS = {
    "year_min": "From {}",
    "year_max": "Until {}",
    "rating_min": "Rated {} and up",
}
NAMED = ("genre", "exclude", *LABELS)
GOES_WITH = {"range": ["month", "day"]}


def price_label(bound: Decimal) -> str:
    return f"Up to {money(in_cents(bound))}"


def _quick_filters() -> list[tuple[str, str, Any]]:
    return [
        ("Available now", "available", True),
        ("New releases", "section", "new"),
        (price_label(bound := in_units(1500)), "price_max", bound),
        ("Rated 9 and up", "rating_min", Decimal(9)),
    ]


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    is_current: bool = False


@dataclass(frozen=True)
class Filter:
    name: str
    label: str
    without: CatalogQuery


def metric_name(metric: str) -> str:
    return METRICS.get(metric) or f"Popular in {metric}"


@dataclass
class Controls:
    query: CatalogQuery
    overview: Overview
    collection_name: str = ""

    @property
    def is_front_page(self) -> bool:
        return self.query.without("sort") == EVERYTHING and self.query.page == 1

    @cached_property
    def heading(self) -> str:
        query = self.query
        genres = [genre.name for genre in map(self.overview.genre_named, query.genre) if genre]
        candidates = [
            query.range == "calendar" and f"{query.calendar_month:%B %Y}",
            query.q and "Search results",
            self.collection_name,
            MINE.get(query.mine),
            RANGES.get(query.range),
            query.metric and metric_name(query.metric),
            SECTIONS.get(query.section),
            len(genres) == 1 and genres[0],
        ]
        return next((str(candidate) for candidate in candidates if candidate), "Discover")

    @cached_property
    def title(self) -> str:
        """For a browser's tab or a link's preview, such as "Discover: RPG, Wii, by name"."""
        heading = self.heading
        labels = [each.label for each in self.in_force if each.label not in (heading, "Calendar")]
        sort = self.query.sort != "relevance" and f"by {self.sort_name.lower()}"
        page = self.query.page > 1 and f"page {self.query.page}"
        details = ", ".join(filter(None, [*labels, sort or "", page or ""]))
        return f"{heading}: {details}" if details else heading

    @property
    def canonical(self) -> CatalogQuery:
        """One address for all the ways of spelling this list."""
        query = self.query
        slugs = {name: self._usual_slugs(name) for name in NAMED}
        unused = ["match"] * (len(slugs["genre"]) < 2) + ["month", "day"] * (
            query.range != "calendar"
        )
        return query.without(*unused).but(**slugs, page=query.page)

    @property
    def neighbouring_months(self) -> list[Link]:
        months = [self.query.calendar_month + relativedelta(months=step) for step in (-1, 1)]
        return [Link(f"{m:%B %Y}", self.query.but(month=m, day=None).url) for m in months]

    @property
    def this_month(self) -> Link:
        is_shown = self.query.calendar_month == timezone.localdate().replace(day=1)
        return Link("This month", self.query.without("month", "day").url, is_shown)

    @property
    def unknown_genres(self) -> list[str]:
        return [name for name in self.query.genre if not self.overview.genre_named(name)]

    @property
    def quick_filters(self) -> list[Link]:
        """Chips that switch a common filter on or off, and keep the rest."""
        cleared = EVERYTHING.but(sort=self.query.sort)
        links = [Link("All games", cleared.url, self.query.but() == cleared)]
        for label, name, value in _quick_filters():
            is_on = getattr(self.query, name) == value
            toggled = self.query.without(name) if is_on else self.query.but(**{name: value})
            links.append(Link(label, toggled.url, is_on))
        return links

    @property
    def adult_filter(self) -> Link:
        return Link("Adult games", self.query.but(adult=not self.query.adult).url, self.query.adult)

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
        shown = {name for _, name, value in _quick_filters() if getattr(self.query, name) == value}
        return [Link(f.label, f.without.url) for f in self.in_force if f.name not in shown]

    @cached_property
    def in_force(self) -> list[Filter]:
        query, written = self.query, dict(self.query.parameters)
        labels = {
            "q": query.q and f"“{query.q}”",
            "section": SECTIONS.get(query.section),
            "range": RANGES.get(query.range),
            "day": query.range == "calendar"
            and query.day
            and f"{query.day} {query.calendar_month:%B}",
            "metric": query.metric and metric_name(query.metric),
            "mine": MINE.get(query.mine),
            "collection": self.collection_name,
            "price_max": query.price_max is not None and price_label(query.price_max),
            "available": query.available and "Available now",
            "editions": query.editions and "Every edition",
        } | {name: form.format(written[name]) for name, form in BOUNDS.items() if name in written}
        filters = [
            Filter(name, str(label), query.without(name, *GOES_WITH.get(name, [])))
            for name, label in labels.items()
            if label
        ]
        return filters + [each for name in NAMED for each in self._named_filters(name)]

    def _named_filters(self, name: str) -> Iterator[Filter]:
        values = getattr(self.query, name)
        names = self._names(name, values) if values else {}
        for value in values:
            label = names.get(self._slug(name, value), value)
            others = self.query.but(**{name: tuple(other for other in values if other != value)})
            yield Filter(name, f"Not {label}" if name == "exclude" else label, others)

    def _names(self, name: str, values: tuple[str, ...]) -> dict[str, str]:
        if name not in LABELS:
            return {genre.slug: genre.name for genre in self.overview.genres.values()}
        labels = self.overview.labels_named(LABELS[name], values)
        return {slug: label.name for slug, label in labels.items()}

    def _usual_slugs(self, name: str) -> tuple[str, ...]:
        values = getattr(self.query, name)
        meant = (
            self.overview.labels_named(LABELS[name], values) if values and name in LABELS else {}
        )
        slugs = (self._slug(name, value) for value in values)
        return tuple(sorted({meant[slug].slug if slug in meant else slug for slug in slugs}))

    def _slug(self, name: str, value: str) -> str:
        genre = None if name in LABELS else self.overview.genre_named(value)
        return genre.slug if genre else slug_of(value) or value


def pager(query: CatalogQuery, page: Page) -> dict[str, Any]:
    if page.count < 2 or page.number > page.count:
        return {}

    def url(number: int) -> str:
        is_far_and_next = number == page.number + 1 and page.number * PAGE_SIZE >= NEAR_THE_START
        after = page.cursor if is_far_and_next else None
        return query.but(page=number, after=after).url if 1 <= number <= page.count else ""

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
