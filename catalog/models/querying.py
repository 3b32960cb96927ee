"""The conditions and queries on games that several features share."""

from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models import Q

from catalog.models.choices import Status
from crosshoc_site.foundation.accounts.models import User

if TYPE_CHECKING:
    from catalog.models.games import Game  # noqa: F401

MIN_REVIEWS_FOR_TOP = 3
FIT_FOR_TOP = Q(imported_score__isnull=False) | Q(review_count__gte=MIN_REVIEWS_FOR_TOP)
CARD_FIELDS = ["title", "slug", "status", "badge", "cover", "cover_url", "scene", "genre_keys"]
CARD_FIELDS += ["released_on", "release_key", "release_precision", "rating_tenths", "price_cents"]
CARD_FIELDS += ["credits", "is_sample", "is_unreleased", "access_url", "access_instructions"]
CARD_FIELDS += ["free_units", "was_cents", "platform_keys", "parent", "kind"]
IS_EDITION = Q(parent__isnull=False)
ON_SALE = Q(was_cents__isnull=False)
SOLD_OUT = Q(free_units=0, free_units__isnull=False)
# As `Game.has_own_access`.
HAS_OWN_ACCESS = ~Q(access_url="", access_instructions="") | Q(free_units__isnull=False)


class GameQuerySet(models.QuerySet["Game"]):
    def listed(self, *, adult: bool = False) -> Self:
        games = self.filter(status=Status.PUBLISHED)
        return games if adult else games.filter(is_adult=False)

    def open_to(self, user: User | None) -> Self:
        """Games whose page opens. An archived one does, because leases of it may be running."""
        if user and user.is_staff:
            return self.all()
        games = self.exclude(status=Status.DRAFT)
        return games if user and user.shows_adult_games else games.filter(is_adult=False)

    def in_any_genre(self, genre_ids: list[int]) -> Self:
        return self.filter(genre_keys__has_any_id=genre_ids)

    def for_cards(self) -> Self:
        return self.only(*CARD_FIELDS)

    def locked(self) -> Self:
        """In id order, so that two transactions cannot wait for each other."""
        return self.select_for_update(no_key=True).order_by("id")
