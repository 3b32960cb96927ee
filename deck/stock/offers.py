"""Which offers a game has, and which of them a platform's name means."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import chain

from django.db.models.functions import Coalesce

from catalog import services as catalog
from catalog.models import Game, Platform
from catalog.models.fields import as_keys, parse_keys
from catalog.usual_platforms import platform_key
from crosshoc_site.foundation.web.refusals import BadInput
from deck.models import Offer

# A sheet of keys often names the shop that they are for.
_SHOPS = {"steam": "pc", "gog": "pc", "win": "pc"}


def stored_for(games: Collection[Game]) -> dict[int, list[Offer]]:
    by_id, found = {game.pk: game for game in games}, defaultdict(list)
    for offer in Offer.objects.filter(game__in=list(by_id)).with_free():
        offer.game = by_id[offer.game_id]
        found[offer.game_id].append(offer)
    return found


def stored(game: Game) -> list[Offer]:
    return stored_for([game])[game.pk]


def all_of(game: Game) -> list[Offer]:
    return stored(game) or PlatformNames().unlimited(game) or [_any_platform(game)]


def _any_platform(game: Game) -> Offer:
    return Offer(game=game, kind=Offer.Kind.UNLIMITED)


def chosen(game: Game, platform: str, among: Sequence[Offer] | None = None) -> Offer:
    """A platform need only be named where it matters. `among` spares a query for the offers."""
    offers = stored(game) if among is None else among
    if not platform and len(offers) < 2:
        return offers[0] if offers else _any_platform(game)
    names = PlatformNames()
    if offer := names.find(platform, offers := offers or names.unlimited(game)):
        return offer
    choices = " or ".join(offer.platform for offer in offers)
    problem = (
        f"Choose {choices} for {game.title}." if choices else f"{game.title} has no platforms."
    )
    raise BadInput.in_field("platform", problem)


class PlatformNames:
    """Knows that "PlayStation 3" is "PS3", and whatever names staff have merged or changed."""

    @cached_property
    def _labels(self) -> list[tuple[str, str, int]]:
        return list(Platform.objects.values_list("slug", "name", Coalesce("merged_into", "pk")))

    @cached_property
    def _names(self) -> dict[int, str]:
        return dict(Platform.objects.values_list("pk", "name"))

    def ids_of(self, name: str) -> set[int]:
        return {pk for slug, own, pk in self._labels if _key(name) in (_key(slug), _key(own))}

    def unlimited(self, game: Game) -> list[Offer]:
        """What the game offers while it has no stored offer."""
        names = [self._names[pk] for pk in parse_keys(game.platform_keys) if pk in self._names]
        return [
            Offer(game=game, platform=name, kind=Offer.Kind.UNLIMITED) for name in sorted(names)
        ]

    def find(self, name: str, offers: Sequence[Offer]) -> Offer | None:
        exact = (offer for offer in offers if offer.platform == name)
        alike = (offer for offer in offers if _key(offer.platform) == _key(name))
        merged = (offer for offer in offers if self.ids_of(offer.platform) & self.ids_of(name))
        return next(chain(exact, alike, merged), None) if name else None


def _key(platform: str) -> str:
    key = platform_key(platform)
    return _SHOPS.get(key, key)


def show_in_catalog(game_ids: Collection[int]) -> None:
    """Copy what is free onto the games, for cards and filters."""
    games, names = list(Game.objects.filter(pk__in=game_ids).locked()), PlatformNames()
    found, changed = stored_for(games), []
    for game in games:
        counts = [offer.available for offer in found[game.pk]]
        free = None if not counts or None in counts else sum(filter(None, counts))
        ids = {pk for o in found[game.pk] if o.available != 0 for pk in names.ids_of(o.platform)}
        keys = as_keys(sorted(ids)) if counts else ""
        if (free, keys) != (game.free_units, game.free_platform_keys):
            game.free_units, game.free_platform_keys = free, keys
            changed.append(game)
    catalog.save_stock(changed)
