from django.apps import AppConfig

from crosshoc_site.common import jobs


class LiveConfig(AppConfig):
    name = "crosshoc_site.live"

    def ready(self) -> None:
        from crosshoc_site.live import notifications, presence, revocations

        jobs.every(presence.BEAT_SECONDS, presence.beat)
        jobs.every(10 * jobs.MINUTE, notifications.forget_old)
        jobs.every(revocations.LOOK_EVERY_SECONDS, revocations.watch.look)
