from django.apps import AppConfig

from crosshoc_site.foundation.background import jobs
from crosshoc_site.foundation.database import facts

# An interval of their own gives these a thread of their own, which a slow Stripe may hold up.
RECONCILE_SECONDS = 45.0


class DeckConfig(AppConfig):
    name = "deck"

    def ready(self) -> None:
        from catalog import merging, ties
        from catalog.browse import mine
        from catalog.recommending import signs
        from deck import access, catalog_ties, counts, mail, reconciling

        facts.FOR_ANYONE["default access"] = access.filled_default
        facts.FOR_MEMBERS.update(deck=counts.playable_game_ids, cart=counts.cart_size)
        mine.GAME_IDS["deck"] = catalog_ties.games_in_deck
        ties.add("ordered", catalog_ties.ORDERED)
        ties.add("has had credit", catalog_ties.CREDITED)
        signs.TASTES.append(catalog_ties.tastes)
        signs.ALSO_LEASED.append(catalog_ties.also_leased)
        merging.MOVERS.append(catalog_ties.move_leases)
        jobs.every(jobs.MINUTE, mail.remind_of_endings)
        jobs.every(10 * jobs.MINUTE, mail.announce_renewals)
        jobs.every(RECONCILE_SECONDS, reconciling.sync_due_orders)
        jobs.every(RECONCILE_SECONDS, reconciling.walk_events_daily)
