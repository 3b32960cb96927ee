from django.apps import AppConfig

from crosshoc_site.common import jobs


class DeckConfig(AppConfig):
    name = "deck"

    def ready(self) -> None:
        from catalog import merging
        from catalog.browse import mine
        from catalog.recommending import signs
        from deck import catalog_ties
        from deck.settlement import sync_unfinished_orders

        mine.GAME_IDS["deck"] = catalog_ties.games_in_deck
        signs.TASTES.append(catalog_ties.tastes)
        signs.ALSO_LEASED.append(catalog_ties.also_leased)
        merging.MOVERS.append(catalog_ties.move_leases)
        jobs.every(jobs.MINUTE, sync_unfinished_orders)
