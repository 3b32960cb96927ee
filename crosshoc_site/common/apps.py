from django.apps import AppConfig

from crosshoc_site.common import heartbeat, jobs


class CommonConfig(AppConfig):
    name = "crosshoc_site.common"

    def ready(self) -> None:
        from crosshoc_site.common.task_upkeep import tidy_tasks

        jobs.every(jobs.MINUTE, tidy_tasks)
        jobs.every(heartbeat.BEAT_SECONDS, heartbeat.beat)
