from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "neocrush.tournaments"
    verbose_name = "Neo Crush tournaments"

    def ready(self) -> None:
        from crosshoc_site.foundation.realtime import rooms
        from neocrush.clubs.services.clubs import BEFORE_CLOSING
        from neocrush.clubs.services.members import ON_DEPARTURE
        from neocrush.tournaments import services

        ON_DEPARTURE.append(services.withdraw_from_championships)
        BEFORE_CLOSING.append(services.call_off_championships)
        rooms.KINDS.append(
            rooms.Kind(f"tournament[.]({rooms.UUID})", services.admits, has_chat=True)
        )
