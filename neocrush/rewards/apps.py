from django.apps import AppConfig


class RewardsConfig(AppConfig):
    name = "neocrush.rewards"
    verbose_name = "Neo Crush rewards"
