"""Giving each group of rows its game, stored or new, and working out what would change."""

from collections.abc import Sequence
from copy import copy
from uuid import UUID, uuid4

from catalog.importing import own_files
from catalog.importing.changes import Change, GenreWords, plan_change
from catalog.importing.merging import Group
from catalog.importing.rows import Row
from catalog.importing.stored import Lists, lists_of
from catalog.models import Game, Status


class Planner:
    def __init__(self, source: str, *, as_drafts: bool) -> None:
        self.source = source
        self._as_drafts = as_drafts
        self._genre_words = GenreWords()
        # Copying a game takes a fifth of the time that making one does.
        self._blank = Game(imported_from=source)

    def plan(self, groups: Sequence[Group], *, lock: bool = False) -> list[Change]:
        games = Game.objects.filter(pk__in=[group.game_id for group in groups if group.game_id])
        stored = {game.pk: game for game in (games.locked() if lock else games)}
        lists = lists_of(stored)
        return [
            self._change(stored[group.game_id], lists[group.game_id], group.rows)
            if group.game_id in stored
            else self._addition(group.rows)
            for group in groups
        ]

    def _change(self, game: Game, lists: Lists, rows: list[Row]) -> Change:
        return plan_change(game, lists, rows, self.source, self._genre_words)

    def _addition(self, rows: list[Row]) -> Change:
        game = copy(self._blank)
        game.uid = UUID(rows[0].id) if self.source == own_files.SOURCE and rows[0].id else uuid4()
        game.is_sample = rows[0].sample
        change = self._change(game, Lists(), rows)
        if self._as_drafts:
            game.status = Status.DRAFT
        return change
