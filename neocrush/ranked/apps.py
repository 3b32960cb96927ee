from django.apps import AppConfig


class RankedConfig(AppConfig):
    name = "neocrush.ranked"
    # Stored in table names, in the migrations' history and in backups.
    label = "competition"
    verbose_name = "Neo Crush ranked play"
