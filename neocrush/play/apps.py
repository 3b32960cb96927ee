from django.apps import AppConfig

from crosshoc_site.foundation.background import jobs

TICK_SECONDS = 0.1
# Another interval is another thread, so bots never delay the end of a game.
BOT_TICK_SECONDS = 0.2


class PlayConfig(AppConfig):
    name = "neocrush.play"

    def ready(self) -> None:
        from crosshoc_site.foundation.realtime import presence, rooms
        from neocrush.chat import blocks
        from neocrush.matches.announcements import LOBBY
        from neocrush.matches.clock import advance_due_games
        from neocrush.matches.computer import move_due_bots
        from neocrush.play import audience
        from neocrush.play.settle import settle_finished_games

        jobs.every(TICK_SECONDS, advance_due_games)
        jobs.every(TICK_SECONDS, settle_finished_games)
        jobs.every(BOT_TICK_SECONDS, move_due_bots)
        jobs.every(BOT_TICK_SECONDS, audience.feed_late_watchers)
        presence.ON_CHANGE.append(audience.announce_counts)
        rooms.KINDS.extend(audience.ROOM_KINDS)
        blocks.ON_BLOCK.append(lambda *_: rooms.changed(LOBBY))
