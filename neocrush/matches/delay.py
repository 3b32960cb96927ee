"""Watchers see a rated or tournament game 30 s late, as a board shows the gems to come."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.core.cache import caches
from django.db.models import Count
from django.utils import timezone

from crosshoc_site.foundation.realtime.broadcast import hub
from neocrush.engine import player as engine
from neocrush.engine.board import format_board
from neocrush.matches import seat_state
from neocrush.matches.announcements import moments_of
from neocrush.matches.choices import Status
from neocrush.matches.models import Match, Move, Seat
from neocrush.matches.move_schemas import play_out, played
from neocrush.matches.schemas import MatchOut, game_out
from neocrush.matches.score_schemas import BoardOut

DELAY = timedelta(seconds=30)

# What this process has shown its watchers, by game and then by seat.
_shown: dict[UUID, dict[int, engine.Player]] = {}


def topic_of(game_id: UUID) -> str:
    return f"delayed.{game_id}"


def _shown_until_ms(game: Match) -> int | None:
    until = game.play_ms(timezone.now() - DELAY)
    return until if game.is_shown_late and game.status == Status.ACTIVE and until >= 0 else None


def game_as_seen(game: Match, viewer_id: int | None) -> MatchOut:
    shown = game_out(game, viewer_id)
    if (until := _shown_until_ms(game)) is not None and not game.seat_of(viewer_id):
        moves = Move.objects.filter(seat__game=game, at_ms__lte=until)
        counts = dict(moves.values_list("seat").annotate(Count("pk")))
        shown.boards = [_board_after(seat, counts.get(seat.pk, 0)) for seat in game.seats.all()]
    return shown


def _board_after(seat: Seat, seq: int) -> BoardOut:
    def work_out() -> list[str]:
        return format_board(seat_state.player_after(seat, seq).board)

    board = caches["local"].get_or_set(f"board:{seat.game_id}:{seat.pk}:{seq}", work_out)
    return BoardOut(seatId=seat.pk, seq=seq, board=board or [])


def feed(game_ids: Collection[UUID]) -> None:
    """Show this process's watchers the moves that have become old enough."""
    games = list(Match.objects.filter(pk__in=game_ids).with_seats()) if game_ids else []
    for gone in _shown.keys() - {game.pk for game in games}:
        del _shown[gone]
    for game in games:
        if (until := _shown_until_ms(game)) is not None:
            _feed(game, until)


def _feed(game: Match, until_ms: int) -> None:
    is_new, plays = game.pk not in _shown, []
    players = _shown.setdefault(game.pk, {})
    for seat in game.seats.all():
        player = players.get(seat.pk) or engine.begin(game.setup)
        for move in seat.moves.filter(seq__gt=player.seq, at_ms__lte=until_ms).order_by("seq"):
            outcome = engine.play(player, move.swap)
            plays += (
                []
                if is_new
                else [play_out(seat.pk, format_board(player.board), move.swap, played(outcome))]
            )
            player = outcome.player
        players[seat.pk] = player
    if plays or is_new:
        boards = [
            BoardOut(seatId=pk, seq=player.seq, board=format_board(player.board))
            for pk, player in players.items()
        ]
        event = {"message": {"type": "boards", "boards": boards}, "moments": moments_of(plays)}
        hub.publish_here(topic_of(game.pk), event)
