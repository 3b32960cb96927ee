from typing import Annotated
from uuid import UUID

from django.http import HttpRequest
from django.templatetags.static import static
from ninja import Router
from pydantic import Field

from crosshoc_site.foundation.accounts.authentication import ANYONE, MemberRequest, member_or_none
from crosshoc_site.foundation.web.refusals import NotFound
from crosshoc_site.foundation.web.schemas import Input, Output, Time
from neocrush.achievements import services

router = Router(tags=["achievements"], by_alias=True)


class AchievementOut(Output):
    id: UUID
    name: str
    description: str
    group: str
    badge_url: str
    progress: int
    unlocked: bool
    unlocked_at: Time | None
    share_url: str | None


class AchievementsOut(Output):
    achievements: list[AchievementOut]


class Claim(Input):
    achievement_id: Annotated[UUID, Field(strict=False)]
    progress: float = Field(description="Ignored: the server works it out from the caller's games.")


def _out(progress: services.Progress) -> AchievementOut:
    achievement, unlock = progress.achievement, progress.unlock
    return AchievementOut.from_object(
        achievement,
        badge_url=static(achievement.badge),
        progress=progress.percent,
        unlocked=bool(unlock),
        unlocked_at=unlock.unlocked_at if unlock else None,
        share_url=unlock.get_absolute_url() if unlock else None,
    )


@router.get("/achievements", auth=ANYONE, response=AchievementsOut)
def list_achievements(request: HttpRequest) -> AchievementsOut:
    member = member_or_none(request)
    listed = services.review(member) if member else services.progress_of(None)
    return AchievementsOut(achievements=[_out(each) for each in listed])


@router.post("/achievements/progress", response=AchievementOut)
def recount_achievement(request: MemberRequest, body: Claim) -> AchievementOut:
    for each in services.review(request.user):
        if each.achievement.id == body.achievement_id:
            return _out(each)
    raise NotFound("There is no such achievement.")
