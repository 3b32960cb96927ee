from django.apps import AppConfig


class ClubsConfig(AppConfig):
    name = "neocrush.clubs"
    verbose_name = "Neo Crush clubs"
