from django.apps import AppConfig

from crosshoc_site.foundation.background import jobs


class ClubsConfig(AppConfig):
    name = "neocrush.clubs"
    verbose_name = "Neo Crush clubs"

    def ready(self) -> None:
        from crosshoc_site.foundation.realtime import rooms
        from neocrush.chat import blocks
        from neocrush.clubs import access, members, nights

        blocks.ON_BLOCK.append(members.part)
        rooms.KINDS.extend(access.ROOM_KINDS)
        jobs.every(jobs.MINUTE, nights.advance_nights)
