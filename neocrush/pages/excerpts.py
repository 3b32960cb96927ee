"""A long table in a live region: everybody gets one page of it, and the rows around their own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from django.core.paginator import Page, Paginator

from crosshoc_site.foundation.realtime.audience import Audience

T = TypeVar("T")
NEIGHBOURS = 2


@dataclass(frozen=True)
class Excerpt(Generic[T]):
    page: Page[T]
    rows: list[tuple[int, T, set[int]]]
    """Each row comes after its number, from 1, and before the ids of the readers who see it."""


def excerpt(
    rows: Sequence[T], owner_of: Callable[[T], int], audience: Audience, a_page: int
) -> Excerpt[T]:
    page = Paginator(rows, a_page).get_page(audience.query.get("page"))
    owners, shown = [owner_of(row) for row in rows], []
    on_page = range(page.start_index(), page.end_index() + 1)
    for index, row in enumerate(rows):
        near = owners[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1]
        if readers := audience.ids if index + 1 in on_page else audience.ids.intersection(near):
            shown.append((index + 1, row, readers))
    return Excerpt(page, shown)
