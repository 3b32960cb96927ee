"""Every write to the catalog goes through here, to keep the stored columns true."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from uuid import uuid4

from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.lookups import Exact
from django.utils import timezone

from catalog import derived, pricing
from catalog.models import CatalogState, Game, Genre
from catalog.models.games import parse_genre_keys
from crosshoc_site.accounts.models import User


def catalog_changed() -> None:
    """Retire what every process has cached about the catalog."""
    CatalogState.objects.update(version=uuid4())


def lock_game(game_id: int) -> Game:
    return Game.objects.select_for_update(no_key=True).get(pk=game_id)


@transaction.atomic
def refresh_game(game_id: int, *, edited_fields: Iterable[str] = ()) -> None:
    """Follow up a change to a game. No import will overwrite the `edited_fields` again."""
    game = lock_game(game_id)
    game.edited_fields = sorted({*game.edited_fields, *edited_fields})
    derived.derive(game, game.genre_links.values_list("genre_id", flat=True))
    game.save(update_fields=[*derived.FIELDS, "edited_fields"])
    reprice(Game.objects.filter(pk=game_id))
    catalog_changed()


def set_figures(locked_game: Game, **figures: int) -> None:
    """Store counts of reviews, leases or wishes. Take `lock_game` before counting them."""
    for name, value in figures.items():
        setattr(locked_game, name, value)
    derived.derive(locked_game, locked_game.genre_ids)
    locked_game.save(update_fields=[*figures, "rating_tenths", "popularity"])


@transaction.atomic
def set_wish(user: User, game_id: int, *, wished: bool) -> None:
    game = lock_game(game_id)
    if wished:
        game.wishes.get_or_create(user=user)
    else:
        game.wishes.filter(user=user).delete()
    set_figures(game, wish_count=game.wishes.count())


def current_monthly_price(game: Game) -> int:
    """Work the price out afresh. Quotes use this, and never the stored column."""
    prices = list(game.genre_links.values_list("genre__price", flat=True))
    return pricing.monthly_price(
        pricing.genre_price(prices),
        is_recent=game.release_key >= pricing.recent_since(timezone.localdate()),
        has_even_id=game.pk % 2 == 0,
    )


def reprice(games: QuerySet[Game]) -> None:
    """Store the games' monthly prices, with one UPDATE for each genre price among them."""
    prices = dict(Genre.objects.values_list("id", "price"))
    keys_by_base = defaultdict(list)
    for keys in games.order_by().values_list("genre_keys", flat=True).distinct():
        base = pricing.genre_price([prices.get(genre_id) for genre_id in parse_genre_keys(keys)])
        keys_by_base[base].append(keys)
    for base, key_sets in keys_by_base.items():
        price = _price_by_age_and_id(base)
        games.filter(genre_keys__in=key_sets).exclude(monthly_price=price).update(
            monthly_price=price
        )


def _price_by_age_and_id(base: int) -> Case:
    recent = Q(release_key__gte=pricing.recent_since(timezone.localdate()))
    even = Q(Exact(F("id") % 2, 0))
    return Case(
        *(
            When(
                (recent if is_recent else ~recent) & (even if is_even else ~even),
                then=pricing.monthly_price(base, is_recent=is_recent, has_even_id=is_even),
            )
            for is_recent, is_even in product([True, False], repeat=2)
        )
    )


@transaction.atomic
def genre_changed(genre: Genre) -> None:
    reprice(Game.objects.in_any_genre([genre.pk]))
    catalog_changed()


def reprice_for_new_year() -> None:
    """On 1 January, the games of the year before last stop being recent."""
    year = timezone.localdate().year
    if CatalogState.current().priced_for_year == year:
        return
    with transaction.atomic():
        if CatalogState.objects.exclude(priced_for_year=year).update(priced_for_year=year):
            reprice(Game.objects.all())
            catalog_changed()
