"""What a group of rows would change about its game. Nothing here writes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from typing import Any

from catalog.importing import adult, dates, scores
from catalog.importing.rows import Row
from catalog.importing.stored import LABEL_FIELDS, Lists
from catalog.models import Game, Genre, GenreAlias
from catalog.text import search_key, slug_of
from crosshoc_site.common.spreadsheets import MAX_CELL_LENGTH

_FIRST_WINS = ("title", "tagline", "description", "publisher", "age_rating", "players", "cover_url")
_ONLY_IN_EXPORTS = ("status", "badge", "featured_position", "scene")


class GenreWords:
    """Sorts a file's genre words into our genres and, for the rest, tags."""

    def __init__(self) -> None:
        self._genre_ids: defaultdict[str, list[int]] = defaultdict(list)
        for word, genre_id in GenreAlias.objects.order_by("position", "id").values_list(
            "word", "genre_id"
        ):
            self._genre_ids[search_key(word)].append(genre_id)
        for genre in Genre.objects.all():
            for name in (genre.name, genre.slug):
                self._genre_ids[search_key(name)] = [genre.pk]
        self.genre_ids = cache(self._look_up)

    def _look_up(self, word: str) -> list[int]:
        if whole := self._genre_ids.get(search_key(word)):
            return whole
        parts = [self._genre_ids.get(search_key(part), []) for part in word.split("/")]
        if all(parts):
            return [genre_id for part in parts for genre_id in part]
        return self._genre_ids.get(search_key(word).removesuffix("s").removesuffix("game"), [])


@dataclass(slots=True)
class Change:
    game: Game
    rows: list[Row]
    is_new: bool
    former_title: str
    fields: list[str] = field(default_factory=list)
    genre_ids: list[int] = field(default_factory=list)
    labels: dict[str, list[str]] = field(default_factory=dict)
    screenshots: tuple[str, ...] = ()
    # Fields for which the file has another value than the one that staff gave.
    left_as_edited: list[str] = field(default_factory=list)

    @property
    def changed_fields(self) -> list[str]:
        lists = {"genres": self.genre_ids, "screenshots": self.screenshots} | self.labels
        return self.fields + [name for name, added in lists.items() if added]


def plan_change(
    game: Game, lists: Lists, rows: list[Row], source: str, genre_words: GenreWords
) -> Change:
    """Set the game's new values on it, unsaved. What staff have edited is left alone."""
    change = Change(game, rows, is_new=not game.pk, former_title=game.title)
    for name, value in _new_values(game, rows, source).items():
        if getattr(game, name) != value and _may_change(change, name):
            setattr(game, name, value)
            change.fields.append(name)
    _plan_lists(change, lists, genre_words)
    if not lists.has_screenshots and "screenshots" not in game.edited_fields:
        change.screenshots = _first(row.screenshots for row in rows) or ()
    return change


def _plan_lists(change: Change, lists: Lists, genre_words: GenreWords) -> None:
    said: dict[str, list[str]] = {name: [] for name in LABEL_FIELDS}
    genre_ids: list[int] = []
    for row in change.rows:
        for name, names in said.items():
            names += getattr(row, name)
        for word in row.genres:
            genre_ids += (ids := genre_words.genre_ids(word))
            said["tags"] += [] if ids else [word]
    if genre_ids:
        added = [each for each in dict.fromkeys(genre_ids) if each not in change.game.genre_ids]
        change.genre_ids = added if added and _may_change(change, "genres") else []
    for name, names in said.items():
        missing = names and _missing(names, lists.slugs[name])
        change.labels[name] = missing if missing and _may_change(change, name) else []


def _may_change(change: Change, name: str) -> bool:
    if not change.game.edited_fields:
        return True
    # A date and its precision are one fact.
    edited_as = {"released_on", "release_precision"} if name.startswith("release") else {name}
    if edited_as.isdisjoint(change.game.edited_fields):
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
    is_own_row = bool(rows[0].id) and rows[0].id == str(game.uid)
    may_correct = is_own_row or game.imported_from == source
    said = _said(rows).items()
    values = {n: value for n, value in said if value and (may_correct or not getattr(game, n))}
    if game.title and not rows[0].id:
        # Found by its title, which can then differ only in case, accents or spacing.
        values.pop("title", None)
    if is_own_row:
        # A spreadsheet cuts a long description short, which must not come back as a correction.
        if rows[0].description == game.description.replace("\r\n", "\n")[:MAX_CELL_LENGTH].strip():
            values.pop("description", None)
        own = {name: getattr(rows[0], name) for name in _ONLY_IN_EXPORTS}
        values |= {name: value for name, value in own.items() if value not in ("", None)}
    return values | _release(game, rows, replaces=is_own_row)


def _said(rows: list[Row]) -> dict[str, Any]:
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


def _missing(names: list[str], present: set[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if (s := slug_of(name)) and s not in present]
