"""A tournament as the API and its page show it."""

from typing import Literal
from uuid import UUID

from crosshoc_site.common.schemas import Output, Time
from neocrush.tournaments import director, formats
from neocrush.tournaments.models import Entrant, Pairing, Tournament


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
    seeded = director.seeded(tournament)
    stored = tournament.pairings.select_related("game").prefetch_related("game__seats")
    pairings = [_pairing_out(each, seeded, tournament.is_knockout) for each in stored]
    if seeded:
        records = director.standings(tournament, len(seeded))
        players = [_entrant_out(seeded[each.seed], each, pairings) for each in records]
        players.sort(key=lambda player: player.place is None)
    else:
        entrants = tournament.entrants.select_related("user").order_by("id")
        players = [_entrant_out(entrant, formats.Record(0), []) for entrant in entrants]
    summary = dict(TournamentSummary.model_validate(tournament))
    url = tournament.get_absolute_url()
    return TournamentOut(**summary, url=url, players=players, pairings=pairings)


def _pairing_out(pairing: Pairing, seeded: dict[int, Entrant], is_knockout: bool) -> PairingOut:
    """While its game runs, the scores are the live ones."""
    result = pairing.result
    scores = [seat.score for seat in pairing.game.seats.all()] if pairing.game else [0, 0]
    sides = [
        SideOut(
            user_id=seeded[seed].user_id,
            name=seeded[seed].user.name,
            seed=seed,
            score=score,
            points=points if pairing.is_decided else None,
            has_won=seed == result.survivor if is_knockout else points == 1,
        )
        if seed
        else None
        for seed, score, points in zip(result.players, scores, result.points, strict=True)
    ]
    return PairingOut(
        round=pairing.round, game_id=pairing.game_id, decided=pairing.is_decided, sides=sides
    )


def _entrant_out(
    entrant: Entrant, record: formats.Record, pairings: list[PairingOut]
) -> EntrantOut:
    scores = {
        pairing.round: side.score
        for pairing in pairings
        for side in pairing.sides
        if side and side.seed == entrant.seed
    }
    return EntrantOut(
        user_id=entrant.user_id,
        name=entrant.user.name,
        avatar_url=entrant.user.avatar_url,
        checked_in=entrant.is_checked_in,
        withdrawn=entrant.has_withdrawn,
        seed=entrant.seed,
        place=entrant.place,
        points=record.points,
        opponents_points=record.opponents_points,
        round_score=scores.get(pairings[-1].round, 0) if pairings else 0,
        total=sum(scores.values()),
    )
