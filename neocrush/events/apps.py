from django.apps import AppConfig

from crosshoc_site.foundation.background import jobs


class EventsConfig(AppConfig):
    name = "neocrush.events"
    verbose_name = "Neo Crush events"

    def ready(self) -> None:
        from neocrush.events import services

        jobs.every(jobs.MINUTE, services.reward_ended_events)
