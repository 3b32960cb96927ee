"""The named mix of catalog addresses. Each kind draws its own, so that few are asked for twice."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from random import Random
from urllib.parse import quote_plus

import httpx

from benchmarks.scale import titles

SORTS = ["relevance", "date-added", "name", "release-date", "popularity", "average-rating", "price"]
GENRES = ["action", "adventure", "rpg", "strategy", "puzzle", "racing", "sports", "shooter"]
GENRES += ["indie"]
SECTIONS = ["section=new", "section=top", "range=30d", "range=week", "range=next"]
SECTIONS += ["metric=year", "metric=all-time", "metric=2020"]


@dataclass
class Mix:
    url: str
    size: int
    dice: Random

    def _near(self) -> str:
        return f"page={self.dice.randint(1, 5)}&sort={self.dice.choice(SORTS)}"

    def _pick(self, count: int) -> int:
        return titles.skewed(self.dice, count)

    def _words(self) -> list[str]:
        return titles.title_of(self.dice.randint(1, self.size)).lower().split()

    def _api(self, path: str) -> httpx.Response:
        return httpx.get(f"{self.url}/api/games{path}", trust_env=False, timeout=60)

    def sort(self) -> str:
        return f"/?sort={self.dice.choice(SORTS)}&page={self.dice.randint(1, 40)}"

    def genres(self) -> str:
        one, other = self.dice.sample(GENRES, 2)
        more = self.dice.choice(
            ["", f"&genre={other}", f"&genre={other}&match=all", f"&exclude={other}"]
        )
        return f"/?genre={one}{more}&{self._near()}"

    def platform_or_tag(self) -> str:
        platform, tag = 1 + self._pick(len(titles.PLATFORMS)), 1 + self._pick(len(titles.TAGS))
        label = self.dice.choice([f"platform=platform-{platform}", f"tag=tag-{tag}"])
        return f"/?{label}&{self._near()}"

    def studio(self) -> str:
        studio = titles.studio(self._pick(self.size // titles.GAMES_A_STUDIO))
        return f"/?developer={quote_plus(studio)}"

    def _bound(self) -> str:
        year = date.today().year - self.dice.randint(0, 25)  # noqa: DTZ011
        rating, price = self.dice.randint(5, 9), self.dice.choice([12, 15, 18, 21])
        return self.dice.choice(
            [f"year_min={year}&year_max={year + 2}", f"rating_min={rating}", f"price_max={price}"]
        )

    def bounds(self) -> str:
        return f"/?{self._bound()}&{self._near()}"

    def three_filters(self) -> str:
        genres, platform = self.genres(), 1 + self._pick(len(titles.PLATFORMS))
        return f"{genres}&platform=platform-{platform}&{self._bound()}"

    def section(self) -> str:
        section, genre = self.dice.choice(SECTIONS), self.dice.choice(GENRES)
        return f"/?{section}&genre={genre}&page={self.dice.randint(1, 2)}"

    def genre_shelves(self) -> str:
        return (
            f"/?section=genres&sort={self.dice.choice(SORTS)}&price_max={self.dice.randint(15, 40)}"
        )

    def calendar(self) -> str:
        return f"/?range=calendar&month={self.dice.randint(2010, 2025)}-{self.dice.randint(1, 12)}"

    def filter_panel(self) -> str:
        return self.dice.choice([*LISTS[1:], Mix.three_filters])(self).replace("/?", "/filters?")

    def next_by_cursor(self) -> str:
        order, page = f"sort={self.dice.choice(SORTS)}", self.dice.randint(10, self.size // 25)
        cursor = self._api(f"?{order}&page={page}").json()["nextCursor"]
        return f"/?{order}&page={page + 1}&after={cursor}"

    def search(self) -> str:
        return f"/?q={'+'.join(self._words()[:2])}"

    def mistyped_search(self) -> str:
        first, *rest = self._words()
        return f"/?q={'+'.join([f'{first[:2]}x{first[3:]}', *rest[:1]])}"

    def suggestion(self) -> str:
        typed = " ".join(self._words())[: self.dice.randint(3, 12)]
        return f"/search/suggestions?q={quote_plus(typed)}"

    def game_page(self) -> str:
        while not (found := self._api(f"/{self.dice.randint(1, self.size)}")).is_success:
            pass
        return str(found.json()["url"])


LISTS: list[Callable[[Mix], str]] = [Mix.sort, Mix.genres, Mix.platform_or_tag, Mix.bounds]
OTHER_LISTS = [Mix.studio, Mix.three_filters, Mix.section, Mix.genre_shelves, Mix.calendar]
OTHER_LISTS += [Mix.next_by_cursor]
GROUPS = {
    "lists": LISTS + OTHER_LISTS,
    "searches": [Mix.search, Mix.mistyped_search],
    "suggestions": [Mix.suggestion],
    "games' pages": [Mix.game_page],
}
KINDS = [kind for kinds in GROUPS.values() for kind in kinds]
