"""A tournament as the API shows it."""

from typing import Literal
from uuid import UUID

from crosshoc_site.foundation.web.schemas import Output, Time
from neocrush.tournaments.models import Tournament
from neocrush.tournaments.scoreboard import Row, Scoreboard, Side, Table


class EntrantOut(Output):
    user_id: int
    name: str
    avatar_url: str
    checked_in: bool
    withdrawn: bool
    seed: int | None
    place: int | None
    points: float
    opponents_points: float
    round_score: int
    total: int


class SideOut(Output):
    user_id: int
    name: str
    seed: int
    score: int
    points: float | None
    has_won: bool


class PairingOut(Output):
    round: int
    game_id: UUID | None
    decided: bool
    sides: list[SideOut | None]


class TournamentSummary(Output):
    id: UUID
    game_type: Literal["tournament"] = "tournament"
    name: str
    description: str
    club_id: int | None
    format: str
    status: str
    max_players: int
    time_limit: int
    round: int
    rounds: int | None
    prize: str
    prize_cents: int
    starts_at: Time | None
    check_in_opens: Time


class TournamentOut(TournamentSummary):
    url: str
    players: list[EntrantOut]
    pairings: list[PairingOut]


def tournament_out(tournament: Tournament) -> TournamentOut:
    scoreboard = Scoreboard(tournament)
    tables = [table for n in range(tournament.round) for table in scoreboard.tables(n + 1)]
    return TournamentOut(
        **dict(TournamentSummary.model_validate(tournament)),
        url=tournament.get_absolute_url(),
        players=[_entrant_out(row) for row in scoreboard.rows()],
        pairings=[_pairing_out(table) for table in tables],
    )


def _pairing_out(table: Table) -> PairingOut:
    pairing, sides = table.pairing, [_side_out(side) if side else None for side in table.sides]
    return PairingOut.from_object(pairing, decided=pairing.is_decided, sides=sides)


def _side_out(side: Side) -> SideOut:
    user, seed = side.entrant.user, side.entrant.seed or 0
    return SideOut.from_object(side, user_id=user.pk, name=user.name, seed=seed)


def _entrant_out(row: Row) -> EntrantOut:
    entrant = row.entrant
    return EntrantOut.from_object(
        entrant,
        name=entrant.user.name,
        avatar_url=entrant.user.avatar_url,
        checked_in=entrant.is_checked_in,
        withdrawn=entrant.has_withdrawn,
        points=row.record.points,
        opponents_points=row.record.opponents_points,
        round_score=row.round_score,
        total=row.total,
    )
