from django.apps import AppConfig

from crosshoc_site.foundation.background import jobs


class RealtimeConfig(AppConfig):
    name = "crosshoc_site.foundation.realtime"
    # Stored in table names, in the migrations' history and in backups.
    label = "live"

    def ready(self) -> None:
        from crosshoc_site.foundation.notifications import bell
        from crosshoc_site.foundation.realtime import outages, presence, revocations, screens

        jobs.every(presence.BEAT_SECONDS, presence.beat)
        jobs.every(10 * jobs.MINUTE, bell.forget_old)
        jobs.every(10 * jobs.MINUTE, outages.forget_old_slowdowns)
        jobs.every(revocations.LOOK_EVERY_SECONDS, revocations.watch.look)
        jobs.every(screens.LOOK_EVERY_SECONDS, screens.draw_due)
