from django.apps import AppConfig


class CompetitionConfig(AppConfig):
    name = "neocrush.competition"
    verbose_name = "Neo Crush ranked play"

    def ready(self) -> None:
        from crosshoc_site.foundation.accounts.guests import HANDOVERS
        from crosshoc_site.foundation.realtime import rooms
        from neocrush.competition import leaderboards, stats

        HANDOVERS.append(stats.hand_over)
        rooms.KINDS.append(rooms.Kind(leaderboards.ROOM, rooms.anyone))
