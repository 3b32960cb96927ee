"""What the catalog asks about reviews, and cannot import."""

from collections.abc import Iterable

from catalog.models import Game
from catalog.recommending.preferences import Taste
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.database import facts
from reviews.models import Review
from reviews.services import recount_reviews, recount_votes

# A 6 says nothing either way, and a 10 more than a lease does.
INDIFFERENT = 6

REVIEWED = Review.objects.filter(user=facts.MEMBER, game=facts.SUBJECT)


def tastes(user: User) -> Iterable[Taste]:
    ratings = Review.objects.filter(user=user).values_list("game_id", "rating", "created_at")
    return (
        Taste(game_id, rating - INDIFFERENT, f"gave {{}} {rating} out of 10", at)
        for game_id, rating, at in ratings
    )


def move_reviews(kept: Game, other: Game) -> None:
    for second in other.reviews.filter(user__in=kept.reviews.values("user")):
        _join(kept.reviews.get(user=second.user_id), second)
    other.reviews.update(game=kept)
    recount_reviews(kept.pk)


def _join(*both: Review) -> None:
    """A member reviewed both games. The later rating stands, above both texts."""
    earlier, later = sorted(both, key=lambda r: (not r.is_hidden, r.edited_at or r.created_at))
    if earlier.is_hidden == later.is_hidden:
        later.comment = "\n\n".join(dict.fromkeys(filter(None, [later.comment, earlier.comment])))
        later.has_spoilers |= earlier.has_spoilers
        later.is_in_queue |= earlier.is_in_queue
        later.is_withdrawn &= earlier.is_withdrawn
        later.save()
        earlier.votes.exclude(user__in=later.votes.values("user")).update(review=later)
        earlier.reports.exclude(user__in=later.reports.values("user")).update(review=later)
        recount_votes(later)
    earlier.delete()
