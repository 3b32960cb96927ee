from django.apps import AppConfig


class ActivitiesConfig(AppConfig):
    name = "neocrush.activities"
    # Stored in table names, in the migrations' history and in backups.
    label = "community"
