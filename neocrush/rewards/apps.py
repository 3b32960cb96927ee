from django.apps import AppConfig

from crosshoc_site.foundation.background import jobs

TICK_SECONDS = 5.0


class RewardsConfig(AppConfig):
    name = "neocrush.rewards"
    verbose_name = "Neo Crush rewards"

    def ready(self) -> None:
        from neocrush.rewards import prizes

        jobs.every(TICK_SECONDS, prizes.reward_tournaments)
        jobs.every(TICK_SECONDS, prizes.reward_seasons)
