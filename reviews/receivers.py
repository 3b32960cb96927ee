from typing import Any

from django.dispatch import receiver

from catalog.models import Game
from catalog.signals import pre_merge
from reviews.models import Review
from reviews.services import recount_reviews, recount_votes


@receiver(pre_merge)
def move_reviews(kept: Game, other: Game, **kwargs: Any) -> None:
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
