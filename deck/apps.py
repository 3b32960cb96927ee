from django.apps import AppConfig

from crosshoc_site.foundation.database import facts


class DeckConfig(AppConfig):
    name = "deck"

    def ready(self) -> None:
        from catalog import merging, ties
        from catalog.browse import mine
        from catalog.recommending import preferences
        from deck import access, middleware, receivers

        facts.FOR_ANYONE["default access"] = access.filled_default
        facts.FOR_MEMBERS.update(deck=middleware.playable_game_ids, cart=middleware.cart_size)
        mine.GAME_IDS["deck"] = receivers.games_in_deck
        ties.add("ordered", receivers.ORDERED)
        ties.add("has had credit", receivers.CREDITED)
        preferences.TASTES.append(receivers.tastes)
        preferences.ALSO_LEASED.append(receivers.also_leased)
        merging.MOVERS.append(receivers.move_leases)
