from django.apps import AppConfig


class DeckConfig(AppConfig):
    name = "deck"

    def ready(self) -> None:
        from deck import receivers  # noqa: F401
