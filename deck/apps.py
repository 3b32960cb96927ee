from django.apps import AppConfig

from crosshoc_site.common import jobs


class DeckConfig(AppConfig):
    name = "deck"

    def ready(self) -> None:
        from catalog.browse import mine
        from deck.models import Lease
        from deck.settlement import sync_unfinished_orders

        mine.GAME_IDS["deck"] = lambda user: (
            Lease.objects.filter(user=user).active().values_list("game_id", flat=True)
        )
        jobs.every(jobs.MINUTE, sync_unfinished_orders)
