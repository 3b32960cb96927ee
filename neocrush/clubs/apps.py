from django.apps import AppConfig


class ClubsConfig(AppConfig):
    name = "neocrush.clubs"
    verbose_name = "Neo Crush clubs"

    def ready(self) -> None:
        from crosshoc_site.foundation.realtime import rooms
        from neocrush.chat import blocks
        from neocrush.clubs import access
        from neocrush.clubs.services import members

        blocks.ON_BLOCK.append(members.part)
        rooms.KINDS.extend(access.ROOM_KINDS)
