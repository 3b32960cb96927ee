from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain, starmap

from django.db import transaction

from catalog import services as catalog
from catalog.models import Dismissal, Wish
from catalog.recommending.preferences import INDIFFERENT_RATING, Preference
from crosshoc_site.foundation.accounts.models import User
from deck.models import Lease
from reviews.models import Review


def preferences_of(user: User) -> list[Preference]:
    leases = Lease.objects.genuine().filter(user=user)
    ratings = user.reviews.values_list("game_id", "rating", "created_at")
    return [
        *starmap(Preference.from_wish, user.wishes.values_list("game_id", "created_at")),
        *starmap(Preference.from_lease, leases.values_list("game_id", "starts_at")),
        *starmap(Preference.from_rating, ratings),
        *starmap(Preference.from_dismissal, user.dismissals.values_list("game_id", "created_at")),
    ]


def libraries() -> Iterable[Collection[int]]:
    """The games that each member has liked. A poor rating outweighs a lease, as does a refund."""
    pair, found = ("user", "game"), defaultdict[int, set[int]](set)
    liked = chain(
        Wish.objects.values_list(*pair).iterator(),
        # A deleted account's leases stay for the books, and are no longer anybody's taste.
        Lease.objects.standing().filter(user__is_active=True).values_list(*pair).iterator(),
        Review.objects.shown().filter(rating__gt=INDIFFERENT_RATING).values_list(*pair).iterator(),
    )
    for user_id, game_id in liked:
        found[user_id].add(game_id)
    disliked = Review.objects.filter(rating__lt=INDIFFERENT_RATING)
    for user_id, game_id in disliked.values_list(*pair).iterator():
        found[user_id].discard(game_id)
    return filter(None, found.values())


@transaction.atomic
def set_dismissed(user: User, game_id: int, *, is_dismissed: bool) -> None:
    game = catalog.lock_game(game_id)
    if is_dismissed:
        Dismissal.objects.get_or_create(user=user, game=game)
    else:
        Dismissal.objects.filter(user=user, game=game).delete()
