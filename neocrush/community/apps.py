from django.apps import AppConfig

from crosshoc_site.foundation.background import jobs


class CommunityConfig(AppConfig):
    name = "neocrush.community"

    def ready(self) -> None:
        from neocrush.community import recognition

        jobs.every(jobs.MINUTE, recognition.honour_last_week)
