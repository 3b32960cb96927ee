from django.apps import AppConfig


class PlayConfig(AppConfig):
    name = "neocrush.play"

    def ready(self) -> None:
        from neocrush.play import receivers  # noqa: F401
