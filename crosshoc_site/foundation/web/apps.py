from django.apps import AppConfig
from django.db.models import CharField, IntegerField, TextField

from crosshoc_site.foundation.background import heartbeat, jobs
from crosshoc_site.foundation.database.lookups import Among, Holds


class WebConfig(AppConfig):
    name = "crosshoc_site.foundation.web"

    def ready(self) -> None:
        from crosshoc_site.foundation.background.task_upkeep import tidy_tasks
        from crosshoc_site.foundation.web.gone import forget_old

        for field in (CharField, IntegerField, TextField):
            field.register_lookup(Among)
            field.register_lookup(Holds)
        jobs.every(jobs.MINUTE, tidy_tasks)
        jobs.every(jobs.MINUTE, forget_old)
        jobs.every(heartbeat.BEAT_SECONDS, heartbeat.beat)
