from channels.db import database_sync_to_async

from crosshoc_site.foundation.notifications import bell
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.realtime.consumer import LiveConsumer


class PageConsumer(LiveConsumer):
    """A page's socket, which also sets the bell's count whenever it connects."""

    async def on_follow(self, room: str) -> None:
        if self.user and room == rooms.own_room(self.user.pk):
            unread = await database_sync_to_async(bell.unread_count)(self.user)
            self.queue({"type": "unread", "room": room, "unread": unread})
