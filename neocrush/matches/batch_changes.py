"""Changes to many games in play, stored together in one round trip."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction

from crosshoc_site.foundation.database.bulk import write_at_once
from neocrush.engine.player import Swap
from neocrush.matches import clock, game_cache, seat_state
from neocrush.matches.announcements import announce_all_scores
from neocrush.matches.models import Match, Move, Seat
from neocrush.matches.move_schemas import PlayOut

_MOVE_FIELDS = ["seat", "seq", *Swap._fields]
_SEAT_FIELDS = [*seat_state.COLUMNS, "ends_at", "ending", "bot_moves_at"]


class Batch:
    def __init__(self, games: dict[UUID, Match]) -> None:
        self.games = games
        self._moves: list[tuple[int, ...]] = []
        self._seats: dict[int, Seat] = {}
        self._changed: dict[UUID, tuple[Match, list[PlayOut]]] = {}

    def add_move(self, seat: Seat, swap: Swap) -> None:
        """The seat has its state after the swap."""
        self._moves.append((seat.id, seat.seq, *swap))
        self._seats[seat.id] = seat

    def add_change(self, game: Match, *plays: PlayOut) -> None:
        self._changed.setdefault(game.id, (game, []))[1].extend(plays)

    def store(self) -> None:
        if not self._changed:
            return
        games, ended = [game for game, _ in self._changed.values()], []
        for game in games:
            game.version += 1
            if due_at := clock.end_is_due(game):
                game.due_at = due_at
            else:
                ended.append(game)
        announce_all_scores(self._changed.values())
        of_duels = ["stored_duel"] if any(game.stored_duel for game in games) else []
        write_at_once(
            (Move, _MOVE_FIELDS, self._moves),
            (Seat, list(self._seats.values()), _SEAT_FIELDS),
            (Match, games, ["version", "due_at", *of_duels]),
        )
        for game in ended:
            clock.finish(game)


@contextmanager
def changing_all(game_ids: Collection[UUID]) -> Iterator[Batch]:
    """The games are locked first, so whatever is added is either in a game's result or refused."""
    with transaction.atomic():
        yield (batch := Batch(game_cache.lock_games(game_ids)))
        batch.store()
