from django.apps import AppConfig


class AchievementsConfig(AppConfig):
    name = "neocrush.achievements"

    def ready(self) -> None:
        from neocrush.achievements import receivers  # noqa: F401
