"""A game as the API and the socket show it. Load it `with_seats()`."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.utils import timezone
from pydantic import Field, SkipValidation

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.schemas import Output, Time
from neocrush.engine import duel as duel_rules
from neocrush.engine import results
from neocrush.engine.board import format_board, parse_board, position
from neocrush.engine.player import Outcome, Player, Swap
from neocrush.matches.duel_schemas import Cells, DuelOut, StrikeOut, cells_out, duel_of
from neocrush.matches.guidance import (
    ChallengeOut,
    ProgressOut,
    SwapCells,
    challenge_of,
    hint_for,
    progress_of,
)
from neocrush.matches.models import TEAMS, Ending, Match, Mode, Seat, Status


class PlayerOut(Output):
    user_id: int | None
    seat_id: int
    bot: str | None
    name: str
    avatar_url: str
    score: int
    rank: int
    seq: int
    gems_matched: int
    combos_created: int
    power_ups_used: int
    perfect_bonus: int
    ends_at: Time | None
    ending: str | None
    team: int | None
    total: int
    head_start: int
    rating: int | None
    rating_change: int | None


class TeamOut(Output):
    team: int
    name: str
    score: int


class BoardOut(Output):
    seat_id: int
    seq: int
    board: list[str]


class ScoresOut(Output):
    type: Literal["leaderboard"] = "leaderboard"
    players: list[PlayerOut]
    teams: list[TeamOut]
    boards: list[BoardOut]
    duel: DuelOut | None
    version: int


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


class Played(Output):
    """What one swap did."""

    seq: int
    legal: bool
    steps: SkipValidation[list[dict[str, Any]]]
    bonus: int
    score: int
    board: list[str]
    reshuffled: bool
    synergy: str | None
    streak: int
    doubled_moves: int
    progress: ProgressOut | None
    obstacles: Cells | None = None
    strike: StrikeOut | None = None
    duel: DuelOut | None = None


_PLAYED_FIELDS = frozenset(Played.model_fields)


class Frame(Played):
    source: list[int] = Field(serialization_alias="from")
    target: list[int] = Field(serialization_alias="to")
    at_ms: int


class PlayOut(Frame):
    """Somebody else's swap, with the board that it was made on."""

    type: Literal["play"] = "play"
    seat_id: int
    before: list[str]


class MoveOut(Played):
    type: Literal["move"] = "move"
    user_id: int | None
    ends_at: Time | None
    hint: SwapCells | None
    possible_matches: int | None


def ranked(game: Match) -> list[tuple[int, Seat]]:
    """The seats with their ranks, best first. A team's players share its rank."""
    seats = list(game.seated)
    if game.mode == Mode.TEAMS:
        places = results.ranks([_result_of([s for s in seats if s.team == team]) for team in TEAMS])
        ranks = [places[(seat.team or 1) - 1] for seat in seats]
    elif duel := game.duel:
        ranks = results.ranks(
            [
                (seat.ending != Ending.RESIGNED, *duel_rules.standing(side, seat.score))
                for seat, side in zip(seats, duel.sides, strict=True)
            ]
        )
    else:
        ranks = results.ranks([_result_of([seat]) for seat in seats])
    return sorted(
        zip(ranks, seats, strict=True), key=lambda pair: (pair[0], pair[1].team, -pair[1].score)
    )


def results_in(games: Iterable[Match], player: User) -> list[dict[str, Any]]:
    """The player's seat and rank in each game, as `matches/history.html` lists them."""
    return [
        {"game": game, "seat": seat, "rank": rank}
        for game in games
        for rank, seat in ranked(game)
        if seat.user_id == player.pk
    ]


def _result_of(side: list[Seat]) -> tuple[bool, int]:
    points = sum(seat.score + seat.head_start for seat in side)
    return any(seat.ending != Ending.RESIGNED for seat in side), points


def teams_of(game: Match) -> list[TeamOut]:
    return [
        TeamOut(team=team, name=name, score=sum(s.score for s in game.seated if s.team == team))
        for team, name in (game.teams.items() if game.mode == Mode.TEAMS else ())
    ]


def shows_boards(game: Match) -> bool:
    """Whether others see the boards as they are. Those of a contest come late: see `delay.py`."""
    is_hidden = game.is_shown_late or game.mode == Mode.DAILY
    return game.status == Status.ACTIVE and not is_hidden


def live_boards(game: Match) -> list[BoardOut]:
    seats = game.seated if shows_boards(game) else []
    return [BoardOut(seat_id=s.pk, seq=s.seq, board=s.board) for s in seats if s.board]


def _turn_out(game: Match) -> TurnOut | None:
    if not game.turn or game.is_over:
        return None
    mover = next(seat for seat in game.seated if seat.pk == game.turn["seatId"])
    ends_at = game.moment_at(game.turn["endsMs"])
    return TurnOut.model_validate(game.turn | {"userId": mover.user_id, "endsAt": ends_at})


def players_of(game: Match) -> list[PlayerOut]:
    return [
        PlayerOut(
            user_id=seat.user_id,
            seat_id=seat.pk,
            bot=seat.bot or None,
            name=seat.name,
            avatar_url=seat.avatar_url,
            score=seat.score,
            rank=rank,
            seq=seat.seq,
            gems_matched=seat.gems_matched,
            combos_created=seat.combos_created,
            power_ups_used=seat.power_ups_used,
            perfect_bonus=seat.perfect_bonus,
            ends_at=seat.ends_at,
            ending=seat.ending or None,
            team=seat.team,
            total=seat.total,
            head_start=seat.head_start,
            rating=seat.rating,
            rating_change=seat.rating_change,
        )
        for rank, seat in ranked(game)
    ]


def own_view(game: Match, seat: Seat | None) -> YouOut | None:
    if seat is None or seat.board is None:
        return None
    board = None if game.status == Status.PAUSED else seat.board
    hint = hint_for(game, parse_board(board) if board and not seat.ending else None, seat)
    progress = progress_of(game.terms, seat)
    ice = cells_out(side.ice) if (side := seat.side) else None
    return YouOut.from_object(
        seat, board=board, obstacles=ice, held=seat.is_held, progress=progress, **hint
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


def played(outcome: Outcome) -> dict[str, Any]:
    """The fields of `Played`."""
    player = outcome.player
    return {
        "seq": player.seq,
        "legal": outcome.legal,
        "steps": [step.as_json() for step in outcome.steps],
        "bonus": outcome.bonus,
        "score": player.score,
        "board": format_board(player.board),
        "reshuffled": outcome.reshuffled,
        "synergy": outcome.synergy or None,
        "streak": player.streak,
        "doubled_moves": player.doubled_moves,
        "progress": progress_of(player.setup.terms, player),
    }


def framed(swap: Swap, outcome: Outcome) -> dict[str, Any]:
    """The fields of `Frame`."""
    return _where(swap) | played(outcome)


def _where(swap: Swap) -> dict[str, Any]:
    return {"source": position(swap.source), "target": position(swap.target), "at_ms": swap.at_ms}


def play_out(seat: Seat, before: Player, swap: Swap, outcome: Outcome) -> PlayOut:
    return PlayOut(seat_id=seat.pk, before=format_board(before.board), **framed(swap, outcome))


def as_play(move: MoveOut, seat: Seat, before: Player, swap: Swap) -> PlayOut:
    """The same as `play_out`, from an answer that has been written out already."""
    shared = {name: value for name, value in vars(move).items() if name in _PLAYED_FIELDS}
    return PlayOut(seat_id=seat.pk, before=format_board(before.board), **_where(swap), **shared)


def move_out(seat: Seat, outcome: Outcome, ends_at: datetime | None, **of_duel: Any) -> MoveOut:
    player = outcome.player
    hint = hint_for(seat.game, None if player.ending else player.board, player)
    return MoveOut(user_id=seat.user_id, ends_at=ends_at, **played(outcome), **hint, **of_duel)
