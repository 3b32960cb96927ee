"""Which offers a game has, and which of them a platform's name means."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models.functions import Coalesce

from catalog import services as catalog
from catalog.models import Game, Platform
from catalog.text import slug_of
from crosshoc_site.foundation.web.refusals import BadInput
from deck.models import Offer


def stored_for(games: Collection[Game]) -> dict[int, list[Offer]]:
    by_id, found = {game.pk: game for game in games}, defaultdict(list)
    for offer in Offer.objects.filter(game__in=list(by_id)).with_free():
        offer.game = by_id[offer.game_id]
        found[offer.game_id].append(offer)
    return found


def stored(game: Game) -> list[Offer]:
    return stored_for([game])[game.pk]


def all_of(game: Game) -> list[Offer]:
    return stored(game) or _unlimited(game) or [_any_platform(game)]


def _unlimited(game: Game) -> list[Offer]:
    kind = Offer.Kind.UNLIMITED
    return [Offer(game=game, platform=each.name, kind=kind) for each in game.platforms.all()]


def _any_platform(game: Game) -> Offer:
    return Offer(game=game, kind=Offer.Kind.UNLIMITED)


def chosen(game: Game, platform: str, among: Sequence[Offer] | None = None) -> Offer:
    """A platform need only be named where it matters. `among` spares a query for the offers."""
    offers = stored(game) if among is None else among
    if not platform and len(offers) < 2:
        return offers[0] if offers else _any_platform(game)
    offers = offers or _unlimited(game)
    if offer := named(platform, offers):
        return offer
    names = " or ".join(offer.platform for offer in offers)
    problem = f"Choose {names} for {game.title}." if names else f"{game.title} has no platforms."
    raise BadInput.in_field("platform", problem)


def named(platform: str, offers: Sequence[Offer]) -> Offer | None:
    """In any spelling, and by any name that staff have merged or renamed."""
    slug, by_slug = slug_of(platform), {slug_of(offer.platform): offer for offer in offers}
    if slug in by_slug or not (slug and offers):
        return by_slug.get(slug)
    labels = Platform.objects.values_list("slug", "name", Coalesce("merged_into", "pk"))
    ids = {each: pk for first, name, pk in labels for each in (first, slug_of(name))}
    same = (offer for each, offer in by_slug.items() if slug in ids and ids.get(each) == ids[slug])
    return next(same, None)


def show_in_catalog(game_id: int) -> None:
    """Copy the number of free units onto the game, for cards and the filter."""
    game = catalog.lock_game(game_id)
    counts = [offer.available for offer in stored(game)]
    free = None if not counts or None in counts else sum(filter(None, counts))
    if free != game.free_units:
        catalog.set_figures(game, free_units=free)
