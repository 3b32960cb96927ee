from django.apps import AppConfig


class SoloConfig(AppConfig):
    name = "neocrush.solo"
    verbose_name = "Neo Crush levels"
