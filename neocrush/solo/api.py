from datetime import date
from typing import Annotated, Literal

from django.core.paginator import Paginator
from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import Field

from crosshoc_site.foundation.accounts.authentication import ANYONE, MemberRequest, player_or_none
from crosshoc_site.foundation.web.refusals import NotFound
from crosshoc_site.foundation.web.schemas import Input, Output, Text
from neocrush.matches.guidance import ChallengeOut, challenge_of
from neocrush.matches.move_schemas import Played, played
from neocrush.matches.notation import read_swaps
from neocrush.matches.services import random_board
from neocrush.solo import content
from neocrush.solo.models import Level
from neocrush.solo.schemas import LevelIn
from neocrush.solo.services import daily, levels, progress

router = Router(tags=["neo crush"], by_alias=True)

LEVELS_A_PAGE = 24


class StageOut(Output):
    mode: str
    id: str
    challenge: ChallengeOut | None
    time_limit: int | None
    stars: int


class StagesOut(Output):
    challenges: list[StageOut]


class DailyEntryOut(Output):
    rank: int
    user_id: int
    name: str
    tally: int
    score: int


class DailyOut(Output):
    day: date
    challenge: ChallengeOut | None
    streak: int
    entries: list[DailyEntryOut]


class LevelOut(Output):
    id: int
    author_id: int
    status: str
    is_beaten: bool
    board: list[str]
    challenge: ChallengeOut | None
    time_limit: int | None
    likes: int
    plays: int
    url: str


class LevelsOut(Output):
    levels: list[LevelOut]
    page: int
    pages: int


class LevelReportIn(Input):
    reason: Annotated[Text, Field(min_length=1, max_length=300)]


class RandomBoardOut(Output):
    board: list[str]


@router.get("/challenges", auth=ANYONE, response=StagesOut)
def list_challenges(request: HttpRequest) -> StagesOut:
    courses = progress.courses_of(player_or_none(request)).values()
    return StagesOut(challenges=[_stage_out(s) for course in courses for s in course.stages])


def _stage_out(stage: progress.Stage) -> StageOut:
    each = stage.challenge
    challenge = challenge_of(each.title, each.terms)
    return StageOut.from_object(each, challenge=challenge, stars=stage.best.stars)


@router.get("/daily", auth=ANYONE, response=DailyOut)
def get_daily(request: HttpRequest, limit: Annotated[int, Query(ge=1, le=100)] = 50) -> DailyOut:
    day = daily.today()
    return DailyOut(
        day=day,
        challenge=challenge_of("Daily challenge", daily.terms_for(day)),
        streak=daily.streak_of(player_or_none(request), day),
        entries=[_entry_out(place) for place in daily.leaders(day, limit)],
    )


def _entry_out(place: daily.Place) -> DailyEntryOut:
    user, seat = place.entry.user, place.entry.seat
    return DailyEntryOut(
        rank=place.rank, user_id=user.pk, name=user.name, tally=seat.reached, score=seat.score
    )


@router.get("/guide/{example}", auth=ANYONE, response=Played)
def try_example(request: HttpRequest, example: str, swaps: str) -> Played:
    if not (found := content.challenges("guide").get(example)):
        raise NotFound("The guide has no such example.")
    return played(content.play_example(found, read_swaps(swaps, field="swaps")))


@router.get("/boards/random", auth=ANYONE, response=RandomBoardOut)
def deal_board(request: HttpRequest) -> RandomBoardOut:
    return RandomBoardOut(board=random_board())


def _level_out(level: Level) -> LevelOut:
    return LevelOut.from_object(
        level,
        board=level.terms.rows,
        challenge=challenge_of(level.title, level.terms),
        likes=level.like_count,
        url=level.get_absolute_url(),
    )


@router.get("/levels", auth=ANYONE, response=LevelsOut)
def list_levels(
    request: HttpRequest, sort: Literal["liked", "new", "played"] = "liked", page: int = 1
) -> LevelsOut:
    shown = Paginator(levels.browse(sort), LEVELS_A_PAGE).get_page(page)
    listed = [_level_out(level) for level in shown]
    return LevelsOut(levels=listed, page=shown.number, pages=shown.paginator.num_pages)


@router.post("/levels", response={201: LevelOut})
def create_level(request: MemberRequest, body: LevelIn) -> Status[LevelOut]:
    return Status(201, _level_out(levels.save_level(request.user, body)))


@router.get("/levels/{int:level_id}", auth=ANYONE, response=LevelOut)
def get_level(request: HttpRequest, level_id: int) -> LevelOut:
    return _level_out(levels.visible_level(level_id, player_or_none(request)))


@router.post("/levels/{int:level_id}/publish", response=LevelOut)
def publish_level(request: MemberRequest, level_id: int) -> LevelOut:
    return _level_out(levels.publish(level_id, request.user))


@router.put("/levels/{int:level_id}/like", response=LevelOut)
def like_level(request: MemberRequest, level_id: int) -> LevelOut:
    return _level_out(levels.set_like(level_id, request.user, liked=True))


@router.delete("/levels/{int:level_id}/like", response=LevelOut)
def unlike_level(request: MemberRequest, level_id: int) -> LevelOut:
    return _level_out(levels.set_like(level_id, request.user, liked=False))


@router.post("/levels/{int:level_id}/report", response={204: None})
def report_level(request: MemberRequest, level_id: int, body: LevelReportIn) -> Status[None]:
    levels.report(level_id, request.user, body.reason)
    return Status(204, None)
