from django.apps import AppConfig


class MatchesConfig(AppConfig):
    name = "neocrush.matches"
    verbose_name = "Neo Crush"
