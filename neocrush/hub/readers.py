"""What each one in a live region's audience is to a club."""

from collections.abc import Callable

from crosshoc_site.foundation.realtime.audience import VISITOR, Audience
from neocrush.clubs.access import Access
from neocrush.clubs.models import Club


class Readers:
    def __init__(self, club: Club, audience: Audience) -> None:
        own = {each.user_id: each for each in club.memberships.filter(user__id__among=audience.ids)}
        self.accesses = {VISITOR: Access(club, None, None)} | {
            user.pk: Access(club, user, own.get(user.pk)) for user in audience.members
        }
        self.inside = self.where(lambda access: access.can_see)
        self.members = self.where(lambda access: access.is_member)
        self.organisers = self.where(lambda access: access.is_organiser)
        self.owners = self.where(lambda access: access.is_owner)

    def where(self, holds: Callable[[Access], object]) -> set[int]:
        return {reader for reader, access in self.accesses.items() if holds(access)}
