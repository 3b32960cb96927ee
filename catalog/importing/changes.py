"""What a group of rows would change about its game. Nothing here writes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from typing import Any

from django.utils import timezone

from catalog.importing import adult, dates, scores
from catalog.importing.rows import Row
from catalog.importing.stored import LABEL_FIELDS, Lists
from catalog.models import Game, Genre, GenreAlias, Precision, Status
from catalog.text import search_key, slug_of
from crosshoc_site.foundation.files.spreadsheets import MAX_CELL_LENGTH

_FIRST_WINS = ("title", "tagline", "description", "publisher", "age_rating", "players", "cover_url")
_ONLY_IN_EXPORTS = ("status", "badge", "featured_position", "scene")
# What an empty cell of an export clears, by the row's name for it.
_CLEARED: dict[str, dict[str, Any]] = {
    **{name: {name: ""} for name in (*_FIRST_WINS[1:], "other_names", "badge", "scene")},
    "featured_position": {"featured_position": None},
    "own_price": {"own_price": None},
    "critic_score": {"imported_score": None},
    "popularity": {"imported_popularity": 0},
    "released": {"released_on": None},
}


class GenreWords:
    """Sorts a file's genre words into our genres and, for the rest, tags."""

    def __init__(self) -> None:
        self._genre_ids: defaultdict[str, list[int]] = defaultdict(list)
        for word, genre_id in GenreAlias.objects.order_by("position", "id").values_list(
            "word", "genre_id"
        ):
            self._genre_ids[search_key(word)].append(genre_id)
            if "(" in word:
                self._genre_ids[search_key(word.partition("(")[0])].append(genre_id)
        self._by_name = {
            search_key(name): [genre.pk]
            for genre in Genre.objects.all()
            for name in (genre.name, genre.slug)
        }
        self._genre_ids |= self._by_name
        self.genres_and_tags = cache(self._sort)
        self.implied_genres = cache(self._imply)

    def _known(self, word: str) -> list[int]:
        key = search_key(word)
        plain = key.removesuffix("s").removesuffix("game")
        return self._genre_ids.get(key) or self._genre_ids.get(plain, [])

    def _sort(self, word: str) -> tuple[list[int], list[str]]:
        if whole := self._known(word):
            return whole, []
        parts = [part.strip() for part in re.split("[/>]", word) if part.strip()]
        ids = [genre_id for part in parts for genre_id in self._known(part)]
        return ids, [part for part in parts if not self._known(part)] if ids else [word]

    def _imply(self, word: str) -> list[int]:
        """For a game with no other genre, "Kart Racing" means Racing."""
        last_words = (search_key(part.rpartition(" ")[2]) for part in re.split(" ?[/>] ?", word))
        return [genre_id for key in last_words for genre_id in self._by_name.get(key, [])]


@dataclass(slots=True)
class Change:
    game: Game
    rows: list[Row]
    is_new: bool
    # The fields that change, with the values that they had.
    fields: dict[str, Any] = field(default_factory=dict)
    genre_ids: list[int] = field(default_factory=list)
    labels: dict[str, list[str]] = field(default_factory=lambda: {n: [] for n in LABEL_FIELDS})
    screenshots: tuple[str, ...] = ()
    # What an edited export takes off each list: ids, or screenshots as a file names them.
    removed: dict[str, list[Any]] = field(default_factory=dict)
    # Fields for which the file has another value than the one that staff gave.
    left_as_edited: list[str] = field(default_factory=list)

    @property
    def changed_fields(self) -> list[str]:
        lists = {"genres": self.genre_ids, "screenshots": self.screenshots} | self.labels
        added_to = (name for name, added in lists.items() if added)
        return list(dict.fromkeys([*self.fields, *added_to, *self.removed]))


def plan_change(
    game: Game, lists: Lists, rows: list[Row], source: str, genre_words: GenreWords
) -> Change:
    """Set the game's new values on it, unsaved. What staff have edited is left alone."""
    change = Change(game, rows, is_new=not game.pk)
    is_a_game = not rows[0].kind
    values = _new_values(game, rows, source) if is_a_game else {"status": Status.ARCHIVED}
    for name, value in values.items():
        if getattr(game, name) != value and _may_change(change, name):
            change.fields[name] = getattr(game, name)
            setattr(game, name, value)
    if is_a_game:
        _plan_lists(change, lists, genre_words)
        _plan_screenshots(change, lists)
    return change


def _plan_screenshots(change: Change, lists: Lists) -> None:
    """A game's own row replaces all but its uploads. Any other only gives it its first."""
    said = _first(row.screenshots for row in change.rows) or ()
    present = tuple(filter(None, lists.screenshots))
    if _is_own_row(change.game, change.rows) and (said or "screenshots" in change.rows[0].blank):
        if said != present and _may_change(change, "screenshots"):
            change.screenshots = said
            change.removed |= {"screenshots": list(present)} if present else {}
    elif not lists.screenshots and "screenshots" not in change.game.edited_fields:
        change.screenshots = said


def _plan_lists(change: Change, lists: Lists, genre_words: GenreWords) -> None:
    said: dict[str, list[str]] = {name: [] for name in LABEL_FIELDS}
    genre_ids: list[int] = []
    for row in change.rows:
        for name, names in said.items():
            names += getattr(row, name)
        for word in row.genres:
            ids, tags = genre_words.genres_and_tags(word)
            genre_ids += ids
            said["tags"] += tags
    row, is_own = change.rows[0], _is_own_row(change.game, change.rows)
    if not genre_ids and not change.game.genre_ids:
        words = (word for each in change.rows for word in each.genres)
        genre_ids = [each for word in words for each in genre_words.implied_genres(word)]
    # A game's own row gives its lists whole, where the file has their columns.
    whole = [n for n in ("genres", *said) if is_own and (getattr(row, n) or n in row.blank)]
    _plan_genres(change, list(dict.fromkeys(genre_ids)), is_whole="genres" in whole)
    for name, names in said.items():
        _plan_labels(change, name, names, lists.labels[name], is_whole=name in whole)


def _plan_genres(change: Change, said: list[int], *, is_whole: bool) -> None:
    if not said and not is_whole:
        return
    present = change.game.genre_ids
    if not is_whole:
        added = [each for each in said if each not in present]
        change.genre_ids = added if added and _may_change(change, "genres") else []
    elif said != present and _may_change(change, "genres"):
        # All are replaced, since their order sets the price.
        change.genre_ids = said
        change.removed |= {"genres": present} if present else {}


def _plan_labels(
    change: Change, name: str, said: list[str], present: dict[str, int], *, is_whole: bool
) -> None:
    missing = [each for each in dict.fromkeys(said) if (s := slug_of(each)) and s not in present]
    gone = {*present.values()} - {present.get(slug_of(each)) for each in said} if is_whole else ()
    may_change = (missing or gone) and _may_change(change, name)
    change.labels[name] = missing if may_change else []
    if may_change and gone:
        change.removed[name] = sorted(gone)


def _is_own_row(game: Game, rows: list[Row]) -> bool:
    return bool(rows[0].id) and rows[0].id == str(game.uid)


def edited_as(name: str) -> set[str]:
    """A date and its precision are one fact."""
    return {"released_on", "release_precision"} if name.startswith("release") else {name}


def _may_change(change: Change, name: str) -> bool:
    if not change.game.edited_fields:
        return True
    if edited_as(name).isdisjoint(change.game.edited_fields):
        return True
    change.left_as_edited.append(name)
    return False


def _first(values: Iterable[Any]) -> Any:
    return next(filter(None, values), None)


def _score(rows: list[Row]) -> Decimal | None:
    """The mean over the platforms, of the critics' scores if there are any."""
    found = [row.critic_score for row in rows if row.critic_score]
    found = found or [row.user_score for row in rows if row.user_score]
    return scores.stored(sum(found, Decimal(0)) / len(found)) if found else None


def _new_values(game: Game, rows: list[Row], source: str) -> dict[str, Any]:
    """The source that added a game may correct it, and so may its own row in an export.

    Any other only fills its gaps, so two files that disagree cannot take turns at overwriting.
    """
    is_own_row = _is_own_row(game, rows)
    may_correct = is_own_row or game.imported_from == source
    said = said_by(rows).items()
    values = {n: value for n, value in said if value and (may_correct or not getattr(game, n))}
    if price := _first(row.own_price for row in rows):
        # A price comes from the shop's own list, which is seldom the one that added the game.
        values["own_price"] = price
    if game.title and not rows[0].id:
        # Found by its title, which can then differ only in case, accents or spacing.
        values.pop("title", None)
    if is_own_row:
        values = _as_exported(game, rows[0], values)
    if may_correct:
        values |= _whether_out(game, rows, is_own_row=is_own_row)
    if all(row.released in (None, (game.released_on, game.release_precision)) for row in rows):
        return values
    # The date of a game that is not out often slips, and then the earliest is no longer right.
    is_due = game.is_upcoming or all(row.unreleased for row in rows)
    if is_due and not may_correct and game.released_on:
        return values
    return values | _release(game, rows, replaces=is_own_row or (may_correct and is_due))


def _as_exported(game: Game, row: Row, values: dict[str, Any]) -> dict[str, Any]:
    # A spreadsheet program cuts a long cell short, which must not come back as a correction.
    if row.description == game.description.replace("\r\n", "\n")[:MAX_CELL_LENGTH].strip():
        values.pop("description", None)
    own = {name: getattr(row, name) for name in _ONLY_IN_EXPORTS} | {"is_adult": row.adult}
    cleared = {name: empty for each in row.blank for name, empty in _CLEARED.get(each, {}).items()}
    return values | cleared | {name: v for name, v in own.items() if v not in ("", None)}


def _whether_out(game: Game, rows: list[Row], *, is_own_row: bool) -> dict[str, bool]:
    said = {row.unreleased for row in rows}
    if False in said or (is_own_row and True in said):
        return {"is_unreleased": False not in said}
    release = dates.earliest([row.released for row in rows if row.released])
    if said == {True}:
        if not release or release.precision != Precision.DAY:
            return {"is_unreleased": True}
        if release.first_day > timezone.localdate():
            # It comes out on that day by itself.
            return {"is_unreleased": False}
        # For a known game, the day has come since the file was written.
        return {} if game.pk else {"is_unreleased": True}
    return {"is_unreleased": _is_awaited(game, release)} if release and not is_own_row else {}


def _is_awaited(game: Game, release: dates.Release) -> bool:
    """A game that is due in some month or year is not out on the first day of it."""
    if release.precision == Precision.DAY or (game.released_on and not game.is_upcoming):
        return False
    today = timezone.localdate()
    return release.last_day >= today if game.is_unreleased else release.first_day > today


def said_by(rows: list[Row]) -> dict[str, Any]:
    last_to_first = ((name, getattr(row, name)) for row in reversed(rows) for name in _FIRST_WINS)
    return {name: value for name, value in last_to_first if value} | {
        "other_names": "\n".join(dict.fromkeys(name for row in rows for name in row.other_names)),
        "imported_score": _score(rows),
        "imported_popularity": max(row.popularity for row in rows),
        "is_adult": adult.is_adult(rows),
    }


def _release(game: Game, rows: list[Row], *, replaces: bool) -> dict[str, Any]:
    releases = [row.released for row in rows if row.released]
    if game.released_on and not replaces:
        releases.append(dates.Release(game.released_on, game.release_precision))
    if (release := dates.earliest(releases)) is None:
        return {}
    return {"released_on": release.first_day, "release_precision": release.precision}
