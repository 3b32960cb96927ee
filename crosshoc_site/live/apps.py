from django.apps import AppConfig

from crosshoc_site.common import jobs


class LiveConfig(AppConfig):
    name = "crosshoc_site.live"

    def ready(self) -> None:
        from crosshoc_site.live import notifications, outages, presence, revocations, screens

        jobs.every(presence.BEAT_SECONDS, presence.beat)
        jobs.every(10 * jobs.MINUTE, notifications.forget_old)
        jobs.every(10 * jobs.MINUTE, outages.forget_old_slowdowns)
        jobs.every(revocations.LOOK_EVERY_SECONDS, revocations.watch.look)
        jobs.every(screens.LOOK_EVERY_SECONDS, screens.draw_due)
