"""A game's ranks, scores and boards, which its sockets are sent after every swap."""

from typing import Literal

from typing_extensions import TypedDict

from crosshoc_site.foundation.web.schemas import iso_time
from neocrush.engine import duel as duel_rules
from neocrush.engine import results
from neocrush.matches.choices import TEAMS, Ending, Mode, Status
from neocrush.matches.duel_schemas import DuelOut, duel_of
from neocrush.matches.models import Match, Seat


class PlayerOut(TypedDict):
    userId: int | None
    seatId: int
    bot: str | None
    name: str
    avatarUrl: str
    score: int
    rank: int
    seq: int
    gemsMatched: int
    combosCreated: int
    powerUpsUsed: int
    perfectBonus: int
    endsAt: str | None
    ending: str | None
    team: int | None
    total: int
    headStart: int
    rating: int | None
    ratingChange: int | None


class TeamOut(TypedDict):
    team: int
    name: str
    score: int


class BoardOut(TypedDict):
    seatId: int
    seq: int
    board: list[str]


class ScoresOut(TypedDict):
    type: Literal["leaderboard"]
    players: list[PlayerOut]
    teams: list[TeamOut]
    boards: list[BoardOut]
    duel: DuelOut | None
    version: int


def ranked(game: Match) -> list[tuple[int, Seat]]:
    """The seats with their ranks, best first. A team's players share its rank."""
    seats = game.seated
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
        ranks = results.ranks(
            [(seat.ending != Ending.RESIGNED, seat.score + seat.head_start) for seat in seats]
        )
    return sorted(
        zip(ranks, seats, strict=True), key=lambda pair: (pair[0], pair[1].team, -pair[1].score)
    )


def _result_of(side: list[Seat]) -> tuple[bool, int]:
    points = sum(seat.score + seat.head_start for seat in side)
    return any(seat.ending != Ending.RESIGNED for seat in side), points


def players_of(game: Match) -> list[PlayerOut]:
    return [
        {
            "userId": seat.user_id,
            "seatId": seat.id,
            "bot": seat.bot or None,
            "name": seat.face[0],
            "avatarUrl": seat.face[1],
            "score": seat.score,
            "rank": rank,
            "seq": seat.seq,
            "gemsMatched": seat.gems_matched,
            "combosCreated": seat.combos_created,
            "powerUpsUsed": seat.power_ups_used,
            "perfectBonus": seat.perfect_bonus,
            "endsAt": iso_time(seat.ends_at),
            "ending": seat.ending or None,
            "team": seat.team,
            "total": seat.total,
            "headStart": seat.head_start,
            "rating": seat.rating,
            "ratingChange": seat.rating_change,
        }
        for rank, seat in ranked(game)
    ]


def teams_of(game: Match) -> list[TeamOut]:
    if game.mode != Mode.TEAMS:
        return []
    return [
        {"team": team, "name": name, "score": sum(s.score for s in game.seated if s.team == team)}
        for team, name in game.teams.items()
    ]


def shows_boards(game: Match) -> bool:
    """Whether others see the boards as they are. Those of a contest come late: see `delay.py`."""
    is_hidden = game.is_shown_late or game.mode == Mode.DAILY
    return game.status == Status.ACTIVE and not is_hidden


def live_boards(game: Match) -> list[BoardOut]:
    seats = game.seated if shows_boards(game) else []
    return [{"seatId": s.id, "seq": s.seq, "board": s.board} for s in seats if s.board]


def scores_out(game: Match) -> ScoresOut:
    return {
        "type": "leaderboard",
        "players": players_of(game),
        "teams": teams_of(game),
        "boards": live_boards(game),
        "duel": duel_of(game),
        "version": game.version,
    }
