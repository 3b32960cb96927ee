"""A tournament as the API shows it."""

from collections.abc import Iterable
from typing import Any, Literal
from uuid import UUID

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.schemas import Output, Time
from neocrush.matches.choices import OVER
from neocrush.tournaments.arena import standings
from neocrush.tournaments.formats import Record
from neocrush.tournaments.models import ArenaPlayer, Pairing, Tournament
from neocrush.tournaments.scoreboard import Row, Scoreboard, Side, Table
from neocrush.tournaments.services import may_organise

ARENA_PAIRINGS_SHOWN = 300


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
    guest: bool
    streak: int
    guild_id: int | None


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


class ArenaTeamOut(Output):
    guild_id: int
    name: str
    points: int


class OwnPartOut(Output):
    game_id: UUID | None


class TournamentSummary(Output):
    id: UUID
    game_type: Literal["tournament"] = "tournament"
    name: str
    description: str
    club_id: int | None
    format: str
    mode: str
    status: str
    max_players: int
    time_limit: int
    round: int
    rounds: int | None
    prize: str
    prize_cents: int
    starts_at: Time | None
    check_in_opens: Time
    minutes: int | None
    ends_at: Time | None
    you: OwnPartOut


class TournamentOut(TournamentSummary):
    url: str
    players: list[EntrantOut]
    pairings: list[PairingOut]
    teams: list[ArenaTeamOut]
    code: str | None


def summaries(tournaments: Iterable[Tournament], caller: User | None) -> list[TournamentSummary]:
    playing = Pairing.objects.filter(first_points=None).exclude(game__status__in=OVER)
    own = playing.filter(game__seats__user=caller) if caller else playing.none()
    games = dict(own.values_list("tournament", "game"))
    return [
        TournamentSummary.from_object(
            each,
            game_type="tournament",
            minutes=each.arena.minutes if each.is_arena else None,
            ends_at=each.arena.ends_at if each.is_arena else None,
            you=OwnPartOut(game_id=games.get(each.pk)),
        )
        for each in tournaments
    ]


def tournament_out(tournament: Tournament, caller: User | None, skip: int = 0) -> TournamentOut:
    [summary] = summaries([tournament], caller)
    parts = (
        _of_an_arena(tournament, caller, skip) if tournament.is_arena else _in_rounds(tournament)
    )
    return TournamentOut(**dict(summary), url=tournament.get_absolute_url(), **parts)


def _in_rounds(tournament: Tournament) -> dict[str, Any]:
    scoreboard = Scoreboard(tournament)
    return {
        "players": [_entrant_out(row) for row in scoreboard.rows()],
        "pairings": [_pairing_out(scoreboard.table(each)) for each in scoreboard.pairings],
        "teams": [],
        "code": None,
    }


def _of_an_arena(tournament: Tournament, caller: User | None, skip: int) -> dict[str, Any]:
    latest = tournament.pairings.reverse()[skip : skip + ARENA_PAIRINGS_SHOWN]
    scoreboard, players = (
        Scoreboard(tournament, list(latest)[::-1]),
        standings.players_of(tournament),
    )
    teams = standings.teams_of(players)
    return {
        "players": [_player_out(each, scoreboard) for each in players],
        "pairings": [_pairing_out(scoreboard.table(each)) for each in scoreboard.pairings],
        "teams": [
            ArenaTeamOut(guild_id=t.guild.pk, name=t.guild.name, points=t.points) for t in teams
        ],
        "code": tournament.arena.code if may_organise(caller, tournament) else None,
    }


def _player_out(player: ArenaPlayer, scoreboard: Scoreboard) -> EntrantOut:
    live = scoreboard.live_scores.get(player.entrant.user_id, 0)
    row = Row(player.entrant, Record(0, player.points), live, player.score + live)
    return _entrant_out(row, player.streak, player.guild_id)


def _pairing_out(table: Table) -> PairingOut:
    pairing, sides = table.pairing, [_side_out(side) if side else None for side in table.sides]
    return PairingOut.from_object(pairing, decided=pairing.is_decided, sides=sides)


def _side_out(side: Side) -> SideOut:
    user, seed = side.entrant.user, side.entrant.seed or 0
    return SideOut.from_object(side, user_id=user.pk, name=user.name, seed=seed)


def _entrant_out(row: Row, streak: int = 0, guild_id: int | None = None) -> EntrantOut:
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
        guest=entrant.user.is_guest,
        streak=streak,
        guild_id=guild_id,
    )
