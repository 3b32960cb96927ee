from django.apps import AppConfig
from django.db.models import CharField, IntegerField, TextField

from crosshoc_site.common import heartbeat, jobs
from crosshoc_site.common.lookups import Among, Holds


class CommonConfig(AppConfig):
    name = "crosshoc_site.common"

    def ready(self) -> None:
        from crosshoc_site.common.gone import forget_old
        from crosshoc_site.common.task_upkeep import tidy_tasks

        for field in (CharField, IntegerField, TextField):
            field.register_lookup(Among)
            field.register_lookup(Holds)
        jobs.every(jobs.MINUTE, tidy_tasks)
        jobs.every(jobs.MINUTE, forget_old)
        jobs.every(heartbeat.BEAT_SECONDS, heartbeat.beat)
