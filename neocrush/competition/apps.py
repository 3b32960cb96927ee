from django.apps import AppConfig

from crosshoc_site.foundation.background import jobs

PAIRING_SECONDS = 0.5


class CompetitionConfig(AppConfig):
    name = "neocrush.competition"
    verbose_name = "Neo Crush ranked play"

    def ready(self) -> None:
        from crosshoc_site.foundation.accounts.guests import HANDOVERS
        from crosshoc_site.foundation.realtime import rooms
        from neocrush.competition import leaderboards, queue, seasons, stats

        HANDOVERS.append(stats.hand_over)
        rooms.KINDS.append(rooms.Kind(leaderboards.ROOM, rooms.anyone))
        jobs.every(PAIRING_SECONDS, queue.pair_waiting)
        jobs.every(jobs.MINUTE, seasons.close_ended_seasons)
