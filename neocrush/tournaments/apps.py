from django.apps import AppConfig

from crosshoc_site.common import jobs

TICK_SECONDS = 0.5


class TournamentsConfig(AppConfig):
    name = "neocrush.tournaments"
    verbose_name = "Neo Crush tournaments"

    def ready(self) -> None:
        from crosshoc_site.live import rooms
        from neocrush.tournaments import director, services

        rooms.KINDS.append(
            rooms.Kind(f"tournament[.]({rooms.UUID})", services.admits, has_chat=True)
        )
        jobs.every(TICK_SECONDS, director.advance_tournaments)
