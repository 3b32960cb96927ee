from django.apps import AppConfig


class PlayConfig(AppConfig):
    name = "neocrush.play"

    def ready(self) -> None:
        from crosshoc_site.foundation.realtime import presence, rooms
        from neocrush.chat import blocks
        from neocrush.matches.announcements import LOBBY
        from neocrush.play import audience

        presence.ON_CHANGE.append(audience.announce_counts)
        rooms.KINDS.extend(audience.ROOM_KINDS)
        blocks.ON_BLOCK.append(lambda *_: rooms.changed(LOBBY))
