"""A person's rights in a club.

A service takes the `Access` that `changing` read under the club's lock, and begins with a check
such as `access.require_organiser()`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import transaction

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.realtime.audience import VISITOR, Audience
from crosshoc_site.foundation.web.refusals import NotAllowed, NotFound, get_or_refuse
from neocrush.clubs.models import BELONGING, ORGANISING, Club, Membership, Role


def oversees_clubs(user: User | None) -> bool:
    return bool(user and user.is_staff and user.has_perm("clubs.change_club"))


@dataclass(frozen=True)
class Access:
    club: Club
    user: User | None
    membership: Membership | None

    @property
    def role(self) -> str:
        is_in_force = self.user and not self.user.is_banned
        return self.membership.role if self.membership and is_in_force else ""

    @property
    def is_member(self) -> bool:
        return self.role in BELONGING

    @property
    def is_organiser(self) -> bool:
        return self.role in ORGANISING or oversees_clubs(self.user)

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER or oversees_clubs(self.user)

    @property
    def is_insider(self) -> bool:
        return self.is_member or self.is_organiser

    @property
    def can_see(self) -> bool:
        return self.club.is_open or self.is_insider

    def require_member(self) -> Membership:
        if not (self.membership and self.is_member):
            raise NotAllowed("That is for the club's members.")
        return self.membership

    def require_organiser(self) -> User:
        if not (self.user and self.is_organiser):
            raise NotAllowed("That is for the club's organisers.")
        return self.user

    def require_owner(self) -> User:
        if not (self.user and self.is_owner):
            raise NotAllowed("That is for the club's owner.")
        return self.user

    def membership_of(self, user_id: int) -> Membership:
        if found := self.club.members.filter(user__id=user_id).first():
            return found
        raise NotFound("The club has no such member.")


def access_to(club: Club, user: User | None) -> Access:
    return Access(club, user, club.memberships.filter(user=user).first() if user else None)


def look_up(club_id: int, user: User | None) -> Access:
    return access_to(get_or_refuse(Club.objects.all(), club_id, "club"), user)


@contextmanager
def changing(club_id: int, user: User) -> Iterator[Access]:
    """Rights are read under the club's lock, so none is used after it has been taken away."""
    with transaction.atomic():
        club = get_or_refuse(Club.objects.select_for_update(no_key=True), club_id, "club")
        room = club.room
        yield access_to(club, user)
        rooms.changed(room)


def clubs_of(user: User) -> list[Membership]:
    """The club whose colours the member wears comes first, and then the oldest."""
    own = Membership.objects.active().filter(user=user).select_related("club")
    return list(own.order_by("-wears_colours", "id"))


class Readers:
    """The ids of those who are looking at a live region, by their rights in a club."""

    def __init__(self, club: Club, audience: Audience) -> None:
        own = {each.user_id: each for each in club.memberships.filter(user__id__among=audience.ids)}
        self.accesses = {user.pk: Access(club, user, own.get(user.pk)) for user in audience.members}
        self.accesses[VISITOR] = Access(club, None, None)
        self.inside = self.where(lambda access: access.can_see)
        self.members = self.where(lambda access: access.is_member)
        self.memberships = [own[user_id] for user_id in self.members]
        self.organisers = self.where(lambda access: access.is_organiser)
        self.owners = self.where(lambda access: access.is_owner)

    def where(self, holds: Callable[[Access], object]) -> set[int]:
        return {reader for reader, access in self.accesses.items() if holds(access)}
