from typing import Annotated, Literal
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import AwareDatetime, Field

from crosshoc_site.foundation.accounts.authentication import ANYONE, MemberRequest, member_or_none
from crosshoc_site.foundation.web.refusals import BadInput
from crosshoc_site.foundation.web.schemas import Input, Output, Text
from neocrush.clubs.models import MAX_ARENA_MINUTES, MIN_ARENA_MINUTES, USUAL_ARENA_MINUTES, Club
from neocrush.matches.choices import DEFAULT_SECONDS, MAX_SECONDS, MIN_SECONDS
from neocrush.tournaments import services
from neocrush.tournaments.models import (
    MAX_ENTRANTS,
    MAX_PRIZE_CENTS,
    MAX_ROUNDS,
    Arena,
    Format,
    Tournament,
)
from neocrush.tournaments.schemas import TournamentOut, TournamentSummary, summaries, tournament_out

router = Router(tags=["tournaments"], by_alias=True)

LISTED = 50
OF_AN_ARENA = ["minutes", "guests", "teams"]
ACTIONS = {f.__name__: f for f in (services.join, services.leave, services.start, services.cancel)}


class TournamentIn(Input):
    name: Annotated[Text, Field(min_length=1, max_length=80)]
    description: Text = ""
    format: Literal["knockout", "swiss", "arena"] = "knockout"
    mode: Literal["battle", "duel"] = "battle"
    max_players: int = Field(16, ge=2, le=MAX_ENTRANTS)
    time_limit: int = Field(DEFAULT_SECONDS, ge=MIN_SECONDS, le=MAX_SECONDS)
    rounds: int | None = Field(None, ge=1, le=MAX_ROUNDS)
    starts_at: Annotated[AwareDatetime, Field(strict=False)] | None = None
    prize: Annotated[Text, Field(max_length=200)] = ""
    prize_cents: int = Field(0, ge=0, le=MAX_PRIZE_CENTS)
    club: int | None = Field(None, ge=1)
    minutes: int | None = Field(None, ge=MIN_ARENA_MINUTES, le=MAX_ARENA_MINUTES)
    guests: bool = False
    teams: bool = False

    def arena(self) -> Arena | None:
        if self.format == Format.ARENA.value:
            minutes = self.minutes or USUAL_ARENA_MINUTES
            return Arena(minutes=minutes, allows_guests=self.guests, has_teams=self.teams)
        for name in filter(self.__getattribute__, OF_AN_ARENA):
            raise BadInput.in_field(name, "Only an arena has that.")
        return None

    def tournament(self, club: Club | None) -> Tournament:
        planned = Tournament(**self.model_dump(exclude={*OF_AN_ARENA, "club"}), club=club)
        if planned.is_arena and self.rounds:
            raise BadInput.in_field("rounds", "An arena has minutes, and no rounds.")
        if planned.is_arena and "max_players" not in self.model_fields_set:
            planned.max_players = MAX_ENTRANTS
        return planned


class TournamentsOut(Output):
    tournaments: list[TournamentSummary]


@router.get("/tournaments", auth=ANYONE, response=TournamentsOut)
def list_tournaments(request: HttpRequest) -> TournamentsOut:
    member = member_or_none(request)
    latest = services.visible_to(member).select_related("arena").order_by("-created_at")[:LISTED]
    return TournamentsOut(tournaments=summaries(latest, member))


@router.post("/tournaments", response={201: TournamentOut})
def create_tournament(request: MemberRequest, body: TournamentIn) -> Status[TournamentOut]:
    planned = body.tournament(services.club_for(request.user, body.club))
    created = services.create(request.user, planned, body.arena())
    return Status(201, tournament_out(created, request.user))


@router.get("/tournaments/{uuid:tournament_id}", auth=ANYONE, response=TournamentOut)
def get_tournament(
    request: HttpRequest, tournament_id: UUID, skip: Annotated[int, Query(ge=0, le=10**9)] = 0
) -> TournamentOut:
    """An arena gives its latest 300 pairings, or with `skip` earlier ones."""
    member = member_or_none(request)
    return tournament_out(services.visible(tournament_id, member), member, skip)


@router.post("/tournaments/{uuid:tournament_id}/{action}", response=TournamentOut)
def act_in_tournament(
    request: MemberRequest, tournament_id: UUID, action: Literal["join", "leave", "start", "cancel"]
) -> TournamentOut:
    ACTIONS[action](tournament_id, request.user)
    return tournament_out(services.visible(tournament_id, request.user), request.user)
