from typing import Annotated, Literal
from uuid import UUID

from django.http import HttpRequest
from ninja import Router, Status
from pydantic import AwareDatetime, Field

from crosshoc_site.foundation.accounts.authentication import ANYONE, MemberRequest, member_or_none
from crosshoc_site.foundation.web.schemas import Input, Output, Text
from neocrush.matches.models import DEFAULT_SECONDS, MAX_SECONDS, MIN_SECONDS
from neocrush.tournaments import services
from neocrush.tournaments.models import MAX_ENTRANTS, MAX_PRIZE_CENTS, MAX_ROUNDS, Tournament
from neocrush.tournaments.schemas import TournamentOut, TournamentSummary, tournament_out

router = Router(tags=["tournaments"], by_alias=True)

LISTED = 50
ACTIONS = {f.__name__: f for f in (services.join, services.leave, services.start, services.cancel)}


class TournamentIn(Input):
    name: Annotated[Text, Field(min_length=1, max_length=80)]
    description: Text = ""
    format: Literal["knockout", "swiss"] = "knockout"
    max_players: int = Field(16, ge=2, le=MAX_ENTRANTS)
    time_limit: int = Field(DEFAULT_SECONDS, ge=MIN_SECONDS, le=MAX_SECONDS)
    rounds: int | None = Field(None, ge=1, le=MAX_ROUNDS)
    starts_at: Annotated[AwareDatetime, Field(strict=False)] | None = None
    prize: Annotated[Text, Field(max_length=200)] = ""
    prize_cents: int = Field(0, ge=0, le=MAX_PRIZE_CENTS)
    club: int | None = Field(None, ge=1)


class TournamentsOut(Output):
    tournaments: list[TournamentSummary]


@router.get("/tournaments", auth=ANYONE, response=TournamentsOut)
def list_tournaments(request: HttpRequest) -> TournamentsOut:
    latest = services.visible_to(member_or_none(request)).order_by("-created_at")[:LISTED]
    return TournamentsOut(tournaments=[TournamentSummary.model_validate(each) for each in latest])


@router.post("/tournaments", response={201: TournamentOut})
def create_tournament(request: MemberRequest, body: TournamentIn) -> Status[TournamentOut]:
    planned = Tournament(**dict(body) | {"club": services.club_for(request.user, body.club)})
    return Status(201, tournament_out(services.create(request.user, planned)))


@router.get("/tournaments/{uuid:tournament_id}", auth=ANYONE, response=TournamentOut)
def get_tournament(request: HttpRequest, tournament_id: UUID) -> TournamentOut:
    return tournament_out(services.visible(tournament_id, member_or_none(request)))


@router.post("/tournaments/{uuid:tournament_id}/{action}", response=TournamentOut)
def act_in_tournament(
    request: MemberRequest, tournament_id: UUID, action: Literal["join", "leave", "start", "cancel"]
) -> TournamentOut:
    ACTIONS[action](tournament_id, request.user)
    return tournament_out(services.visible(tournament_id, request.user))
