from django.apps import AppConfig
from django.conf import settings

from crosshoc_site.foundation.background import jobs


class DemoConfig(AppConfig):
    name = "crosshoc_site.demo"

    def ready(self) -> None:
        from crosshoc_site.demo.services import keep_dates_current

        if settings.DEMO:
            jobs.every(jobs.MINUTE, keep_dates_current)
