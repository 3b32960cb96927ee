from django.apps import AppConfig


class CompetitionConfig(AppConfig):
    name = "neocrush.competition"
