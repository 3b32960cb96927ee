from ninja import Router

from crosshoc_site.foundation.accounts.authentication import MemberRequest
from crosshoc_site.foundation.web.schemas import Output
from neocrush.clubs.access import clubs_of

router = Router(tags=["neo crush"], by_alias=True)


class ClubOut(Output):
    id: int
    name: str
    role: str


class ClubsOut(Output):
    clubs: list[ClubOut]


@router.get("/clubs/mine", response=ClubsOut)
def get_own_clubs(request: MemberRequest) -> ClubsOut:
    own = clubs_of(request.user)
    return ClubsOut(clubs=[ClubOut(id=m.club_id, name=m.club.name, role=m.role) for m in own])
