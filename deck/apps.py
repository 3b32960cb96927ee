from django.apps import AppConfig

from crosshoc_site.foundation.database import facts


class DeckConfig(AppConfig):
    name = "deck"

    def ready(self) -> None:
        from catalog import merging, ties
        from catalog.browse import mine
        from catalog.recommending import signs
        from deck import access, catalog_ties, counts

        facts.FOR_ANYONE["default access"] = access.filled_default
        facts.FOR_MEMBERS.update(deck=counts.playable_game_ids, cart=counts.cart_size)
        mine.GAME_IDS["deck"] = catalog_ties.games_in_deck
        ties.add("ordered", catalog_ties.ORDERED)
        ties.add("has had credit", catalog_ties.CREDITED)
        signs.TASTES.append(catalog_ties.tastes)
        signs.ALSO_LEASED.append(catalog_ties.also_leased)
        merging.MOVERS.append(catalog_ties.move_leases)
