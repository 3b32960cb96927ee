from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "neocrush.tournaments"
    verbose_name = "Neo Crush tournaments"

    def ready(self) -> None:
        from neocrush.tournaments import receivers  # noqa: F401
