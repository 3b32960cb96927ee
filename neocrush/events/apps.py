from django.apps import AppConfig


class EventsConfig(AppConfig):
    name = "neocrush.events"
    verbose_name = "Neo Crush events"
