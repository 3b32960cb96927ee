"""Every write to reviews. One that can move a game's rating locks the game first."""

from django.db import transaction
from django.db.models import Count, Sum
from django.utils import timezone

from catalog import services as catalog
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.refusals import BadInput, NotAllowed, NotFound, WrongState
from reviews.models import MAX_COMMENT_LENGTH, RATINGS, Review

GONE = "That review is no longer there."


@transaction.atomic
def recount_reviews(game_id: int) -> None:
    """Push a game's review figures down to the catalog, after any change to its reviews."""
    game = catalog.lock_game(game_id)
    reviews = Review.objects.filter(game=game).shown()
    figures = reviews.aggregate(review_count=Count("id"), review_sum=Sum("rating", default=0))
    catalog.set_figures(game, **figures)


@transaction.atomic
def write_review(
    user: User, game_id: int, rating: int, comment: str, *, has_spoilers: bool = False
) -> tuple[Review, bool]:
    """Add the member's review, or replace it. Return it, and whether it is new."""
    said = {"rating": rating, "comment": _checked(rating, comment), "has_spoilers": has_spoilers}
    limits.REVIEWS.take(user.pk)
    game = catalog.lock_game(game_id)
    if game.is_upcoming:
        raise WrongState(
            f"{game.title} is not out yet, so nobody can review it.", code="not_released"
        )
    review, is_new = game.reviews.get_or_create(user=user, defaults=said)
    if review.is_hidden or any(getattr(review, name) != value for name, value in said.items()):
        _rewrite(review, said)
    recount_reviews(game_id)
    return game.reviews.as_seen_by(user).get(pk=review.pk), is_new


def _checked(rating: int, comment: str) -> str:
    comment = comment.replace("\r\n", "\n").strip()
    if rating not in RATINGS:
        raise BadInput.in_field("rating", "Choose a rating from 1 to 10.")
    if len(comment) > MAX_COMMENT_LENGTH:
        problem = f"A review may have {MAX_COMMENT_LENGTH:,} characters; this has {len(comment):,}."
        raise BadInput.in_field("comment", problem)
    return comment


def _rewrite(review: Review, said: dict[str, object]) -> None:
    reviews = Review.objects.filter(pk=review.pk)
    reviews.update(**said, edited_at=timezone.now())
    if review.is_hidden:
        # It stays hidden until staff have read it again.
        reviews.update(is_in_queue=True, is_withdrawn=False)
    elif not review.is_in_queue:
        # Staff passed the old words. The new ones can be reported by the same people.
        review.reports.all().delete()


@transaction.atomic
def delete_review(review: Review) -> None:
    catalog.lock_game(review.game_id)
    Review.objects.filter(pk=review.pk).delete()
    recount_reviews(review.game_id)


@transaction.atomic
def withdraw_review(review: Review) -> bool:
    """Delete a review for its author, and return whether it is gone.

    A hidden one only loses its words and votes, or posting it anew would get past the staff.
    """
    catalog.lock_game(review.game_id)
    hidden = Review.objects.filter(pk=review.pk, is_hidden=True)
    if hidden.update(
        is_withdrawn=True, comment="", has_spoilers=False, is_in_queue=False, helpful_count=0
    ):
        review.votes.all().delete()
        return False
    delete_review(review)
    return True


@transaction.atomic
def moderate(review: Review, **verdict: bool) -> None:
    """Take a review out of the queue, setting `is_hidden` or `has_spoilers` on the way."""
    catalog.lock_game(review.game_id)
    judged = Review.objects.filter(pk=review.pk)
    judged.update(is_in_queue=False, **verdict)
    # Only being hidden kept it from going when its author deleted it.
    judged.shown().filter(is_withdrawn=True).delete()
    recount_reviews(review.game_id)


def _lock_anothers(review_id: int, user: User, deed: str) -> Review:
    review = Review.objects.shown().select_for_update(no_key=True).filter(pk=review_id).first()
    if not review:
        raise NotFound(GONE)
    if review.user_id == user.pk:
        raise NotAllowed(f"You cannot {deed} your own review.")
    return review


@transaction.atomic
def set_vote(user: User, review_id: int, *, is_helpful: bool) -> None:
    review = _lock_anothers(review_id, user, "vote for")
    if is_helpful:
        review.votes.get_or_create(user=user)
    else:
        review.votes.filter(user=user).delete()
    recount_votes(review)


def recount_votes(locked_review: Review) -> None:
    Review.objects.filter(pk=locked_review.pk).update(helpful_count=locked_review.votes.count())


@transaction.atomic
def report_review(user: User, review_id: int, reason: str, note: str = "") -> None:
    """A member's second report of a review does not bring it back before the staff."""
    limits.REPORTS.take(user.pk)
    review = _lock_anothers(review_id, user, "report")
    if review.reports.get_or_create(user=user, defaults={"reason": reason, "note": note})[1]:
        Review.objects.filter(pk=review_id).update(is_in_queue=True)
