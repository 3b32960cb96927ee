from django.apps import AppConfig


class ActivitiesConfig(AppConfig):
    name = "neocrush.activities"
    # Stored in table names, in the migrations' history and in backups.
    label = "community"

    def ready(self) -> None:
        from neocrush.activities import receivers  # noqa: F401
