"""What a group of rows would change about its game. Nothing here writes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from catalog.importing import dates, scores
from catalog.importing.rows import Row
from catalog.models import Game, Genre, GenreAlias
from catalog.text import search_key, slug_of

LABEL_FIELDS = ("platforms", "developers", "tags")
_FIRST_WINS = ("title", "description", "publisher", "age_rating", "players", "cover_url")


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

    def genre_ids(self, word: str) -> list[int]:
        if whole := self._genre_ids.get(search_key(word)):
            return whole
        parts = [self._genre_ids.get(search_key(part), []) for part in word.split("/")]
        return [genre_id for part in parts for genre_id in part] if all(parts) else []


@dataclass
class Change:
    game: Game
    rows: list[Row]
    fields: list[str] = field(default_factory=list)
    genre_ids: list[int] = field(default_factory=list)
    labels: dict[str, list[str]] = field(default_factory=dict)
    screenshots: tuple[str, ...] = ()

    @property
    def changes_anything(self) -> bool:
        return any([self.fields, self.genre_ids, self.screenshots, *self.labels.values()])


def plan_change(game: Game, rows: list[Row], source: str, genre_words: GenreWords) -> Change:
    """Set the game's new values on it, unsaved. What staff have edited is left alone."""
    change = Change(game, rows)
    for name, value in _new_values(game, rows, source).items():
        if name not in game.edited_fields and getattr(game, name) != value:
            setattr(game, name, value)
            change.fields.append(name)
    words = {word: genre_words.genre_ids(word) for row in rows for word in row.genres}
    if "genres" not in game.edited_fields:
        found = dict.fromkeys(genre_id for ids in words.values() for genre_id in ids)
        change.genre_ids = [genre_id for genre_id in found if genre_id not in game.genre_ids]
    for name in LABEL_FIELDS:
        names = [each for row in rows for each in getattr(row, name)]
        names += [word for word, ids in words.items() if not ids and name == "tags"]
        change.labels[name] = _missing_labels(game, name, names)
    if "screenshots" not in game.edited_fields and not (game.pk and game.screenshots.all()):
        change.screenshots = _first(row.screenshots for row in rows) or ()
    return change


def _first(values: Iterable[Any]) -> Any:
    return next(filter(None, values), None)


def _score(rows: list[Row]) -> Decimal | None:
    """The mean over the platforms, of the critics' scores if there are any."""
    found = [row.critic_score for row in rows if row.critic_score]
    found = found or [row.user_score for row in rows if row.user_score]
    return scores.stored(sum(found, Decimal(0)) / len(found)) if found else None


def _new_values(game: Game, rows: list[Row], source: str) -> dict[str, Any]:
    """The source that added a game may correct it. Any other only fills its gaps.

    So two files that disagree cannot take turns at overwriting each other.
    """
    said = {name: _first(getattr(row, name) for row in rows) for name in _FIRST_WINS} | {
        "imported_score": _score(rows),
        "imported_popularity": max(row.popularity for row in rows),
        "is_adult": any(row.adult for row in rows),
    }
    may_correct = game.imported_from == source
    values = {
        n: value for n, value in said.items() if value and (may_correct or not getattr(game, n))
    }
    if game.title and not rows[0].id:
        # Found by its title, which can then differ only in case, accents or spacing.
        values.pop("title", None)
    return values | _release(game, rows)


def _release(game: Game, rows: list[Row]) -> dict[str, Any]:
    releases = [row.released for row in rows if row.released]
    if game.released_on:
        releases.append(dates.Release(game.released_on, game.release_precision))
    release = dates.earliest(releases)
    if release is None or {"released_on", "release_precision"} & set(game.edited_fields):
        return {}
    return {"released_on": release.first_day, "release_precision": release.precision}


def _missing_labels(game: Game, field_name: str, names: list[str]) -> list[str]:
    if field_name in game.edited_fields:
        return []
    present = {label.slug for label in getattr(game, field_name).all()} if game.pk else set()
    return [name for name in dict.fromkeys(names) if slug_of(name) not in {"", *present}]
