import math
from typing import Annotated

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import AfterValidator, Field

from catalog.views.games import open_game
from crosshoc_site.foundation.accounts.authentication import ANYONE, MemberRequest, member_or_none
from crosshoc_site.foundation.web.schemas import Input, Output, Text, Time, storable
from reviews import reading, services
from reviews.models import Reason, Review

router = Router(tags=["reviews"], by_alias=True)

MAX_LIMIT = 100


class ReviewIn(Input):
    rating: int
    comment: Annotated[str, AfterValidator(storable)] = ""
    has_spoilers: bool = False


class ReportIn(Input):
    reason: Annotated[Reason, Field(strict=False)]
    note: Annotated[Text, Field(max_length=300)] = ""


class ReviewOut(Output):
    id: int
    game_id: int
    user_id: int
    name: str = Field(validation_alias="author_name")
    rating: int
    comment: str
    has_spoilers: bool
    has_leased: bool
    helpful_count: int
    is_voted: bool
    is_hidden: bool
    is_sample: bool
    created_at: Time
    edited_at: Time | None


class ReviewList(Output):
    reviews: list[ReviewOut]
    total: int
    page: int
    pages: int


@router.get("/games/{game_id}/reviews", response=ReviewList, auth=ANYONE)
def list_reviews(
    request: HttpRequest,
    game_id: int,
    sort: reading.Sort = "helpful",
    page: Annotated[int, Query(ge=1, le=10**9)] = 1,
    limit: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = MAX_LIMIT,
) -> ReviewList:
    reviews = reading.reviews_of(open_game(request, game_id), member_or_none(request), sort)
    found = map(ReviewOut.model_validate, reviews[(page - 1) * limit : page * limit])
    total = reviews.count()
    return ReviewList(reviews=list(found), total=total, page=page, pages=math.ceil(total / limit))


@router.post("/games/{game_id}/reviews", response={200: ReviewOut, 201: ReviewOut})
def write_review(request: MemberRequest, game_id: int, body: ReviewIn) -> Status[ReviewOut]:
    """201 for a first review, and 200 when it replaces the caller's own."""
    review, is_new = services.write_review(
        request.user, open_game(request, game_id).pk, **dict(body)
    )
    return Status(201 if is_new else 200, ReviewOut.model_validate(review))


@router.delete("/games/{game_id}/reviews/{review_id}", response={204: None})
def delete_review(request: MemberRequest, game_id: int, review_id: int) -> Status[None]:
    reviews = Review.objects.filter(game=open_game(request, game_id))
    if request.user.has_perm("reviews.delete_review"):
        services.delete_review(get_object_or_404(reviews, pk=review_id))
    else:
        services.withdraw_review(get_object_or_404(reviews, pk=review_id, user=request.user))
    return Status(204, None)


def _check_is_there(request: HttpRequest, game_id: int, review_id: int) -> None:
    get_object_or_404(open_game(request, game_id).reviews.shown(), pk=review_id)


@router.put("/games/{game_id}/reviews/{review_id}/helpful", response={204: None})
def vote(request: MemberRequest, game_id: int, review_id: int) -> Status[None]:
    _check_is_there(request, game_id, review_id)
    services.set_vote(request.user, review_id, is_helpful=True)
    return Status(204, None)


@router.delete("/games/{game_id}/reviews/{review_id}/helpful", response={204: None})
def take_vote_back(request: MemberRequest, game_id: int, review_id: int) -> Status[None]:
    _check_is_there(request, game_id, review_id)
    services.set_vote(request.user, review_id, is_helpful=False)
    return Status(204, None)


@router.post("/games/{game_id}/reviews/{review_id}/report", response={204: None})
def report(request: MemberRequest, game_id: int, review_id: int, body: ReportIn) -> Status[None]:
    _check_is_there(request, game_id, review_id)
    services.report_review(request.user, review_id, body.reason, body.note)
    return Status(204, None)
