from django.apps import AppConfig


class RankedConfig(AppConfig):
    name = "neocrush.ranked"
    # Stored in table names, in the migrations' history and in backups.
    label = "competition"
    verbose_name = "Neo Crush ranked play"

    def ready(self) -> None:
        from crosshoc_site.foundation.accounts.guests import HANDOVERS
        from crosshoc_site.foundation.realtime import rooms
        from neocrush.ranked.services import leaderboards, stats

        HANDOVERS.append(stats.hand_over)
        rooms.KINDS.append(rooms.Kind(leaderboards.ROOM, rooms.anyone))
