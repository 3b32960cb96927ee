"""A game as the API and the socket show it. Load it `with_seats()`."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.schemas import Output, Time
from neocrush.engine.board import parse_board, positions
from neocrush.matches.choices import Status
from neocrush.matches.duel_schemas import Cells, DuelOut, duel_of
from neocrush.matches.guidance import (
    ChallengeOut,
    ProgressOut,
    SwapCells,
    challenge_of,
    hint_for,
    progress_of,
)
from neocrush.matches.models import Match, Seat
from neocrush.matches.score_schemas import (
    BoardOut,
    PlayerOut,
    TeamOut,
    live_boards,
    players_of,
    ranked,
    teams_of,
)


class TurnOut(Output):
    user_id: int | None
    seat_id: int
    ends_at: Time
    number: int
    is_extra_move: bool


class YouOut(Output):
    seq: int
    score: int
    board: list[str] | None
    obstacles: Cells | None
    ends_at: Time | None
    doubled_moves: int
    held: bool
    hint: SwapCells | None
    possible_matches: int | None
    progress: ProgressOut | None


class MatchOut(Output):
    id: UUID
    game_type: str
    mode: str
    status: str
    max_players: int
    time_limit: int | None
    challenge: ChallengeOut | None
    private: bool
    rated: bool
    even_odds: bool
    round: int
    rematch_id: UUID | None
    cancelled_for: str | None
    hints: bool
    host_id: int | None
    starts_at: Time | None
    paused_at: Time | None
    finished_at: Time | None
    server_time: Time
    version: int
    seed_hash: str
    seed: str | None
    url: str
    players: list[PlayerOut]
    teams: list[TeamOut]
    teams_are_fixed: bool
    boards: list[BoardOut]
    turn: TurnOut | None
    duel: DuelOut | None
    you: YouOut | None


def results_in(games: Iterable[Match], player: User) -> list[dict[str, Any]]:
    """The player's seat and rank in each game, as `matches/history.html` lists them."""
    return [
        {"game": game, "seat": seat, "rank": rank}
        for game in games
        for rank, seat in ranked(game)
        if seat.user_id == player.pk
    ]


def _turn_out(game: Match) -> TurnOut | None:
    if not game.turn or game.is_over:
        return None
    mover = next(seat for seat in game.seated if seat.pk == game.turn["seatId"])
    ends_at = game.moment_at(game.turn["endsMs"])
    return TurnOut.model_validate(game.turn | {"userId": mover.user_id, "endsAt": ends_at})


def own_view(game: Match, seat: Seat | None) -> YouOut | None:
    if seat is None or seat.board is None:
        return None
    board = None if game.status == Status.PAUSED else seat.board
    hint = hint_for(game, parse_board(board) if board and not seat.ending else None, seat)
    progress = progress_of(game.terms, seat)
    ice = positions(side.ice) if (side := seat.side) else None
    return YouOut.from_object(
        seat,
        board=board,
        obstacles=ice,
        held=seat.is_held,
        progress=progress,
        hint=hint["hint"],
        possible_matches=hint["possibleMatches"],
    )


def game_out(game: Match, viewer_id: int | None) -> MatchOut:
    return MatchOut.from_object(
        game,
        challenge=challenge_of(game.name, game.terms),
        cancelled_for=game.cancelled_for or None,
        server_time=timezone.now(),
        seed=game.seed if game.seed_is_public else None,
        url=game.get_absolute_url(),
        players=players_of(game),
        teams=teams_of(game),
        teams_are_fixed=bool(game.team_names),
        boards=live_boards(game),
        turn=_turn_out(game),
        duel=duel_of(game),
        you=own_view(game, game.seat_of(viewer_id)),
    )
