from django.apps import AppConfig


class RealtimeConfig(AppConfig):
    name = "crosshoc_site.foundation.realtime"
    # Stored in table names, in the migrations' history and in backups.
    label = "live"
