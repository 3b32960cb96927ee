"""Joining and leaving a club, and its members' roles."""

from django.db.models import F, Q
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.web.refusals import NotAllowed, NotSignedIn, WrongState, get_or_refuse
from neocrush.chat.blocks import kept_apart_from
from neocrush.clubs.access import Access
from neocrush.clubs.models import BELONGING, ORGANISING, Membership, Reply, Role
from neocrush.clubs.services import feed
from neocrush.clubs.signals import member_leaving

_NEWS_OF_REMOVAL: dict[str, str] = {
    Role.BANNED: "Your ban from {} is lifted.",
    Role.APPLICANT: "Your request to join {} was turned down.",
    **dict.fromkeys(BELONGING, "You are no longer a member of {}."),
}


def is_invited(access: Access, code: str) -> bool:
    return constant_time_compare(code, access.club.invite_code)


def join(access: Access, code: str = "") -> None:
    """If the club is not open and `code` is not its invitation's, this only asks to join."""
    if not (user := access.user):
        raise NotSignedIn("Sign in to join a club.")
    user.check_not_banned()
    if access.role == Role.BANNED:
        raise NotAllowed("This club's organisers have banned you.", code="banned")
    if access.is_member:
        return
    club = access.club
    own = access.membership or club.memberships.create(user=user, role=Role.APPLICANT)
    if club.is_open or is_invited(access, code):
        _admit(own)
    elif not access.membership:
        organisers = {*club.members.filter(role__in=ORGANISING).user_ids()} - kept_apart_from(user)
        notify(organisers, Subject.CLUB, f"asks to join {club.name}.", club.url_of("members"), user)


def _admit(membership: Membership) -> None:
    membership.role, membership.joined_at = Role.MEMBER, timezone.now()
    membership.save()
    rooms.changed(rooms.own_room(membership.user_id))
    feed.post_news(membership.club, membership.user_id, "joined the club.")


def approve(access: Access, membership_id: int) -> None:
    access.require_organiser()
    club = access.club
    asked = get_or_refuse(club.memberships.exclude(role=Role.BANNED), membership_id, "request")
    if asked.role == Role.APPLICANT:
        _admit(asked)
        notify([asked.user_id], Subject.CLUB, f"Welcome to {club.name}.", club.get_absolute_url())


def leave(access: Access) -> None:
    own = access.membership
    if own is None or own.role == Role.BANNED:
        raise NotAllowed("You are not in this club.")
    if own.role == Role.OWNER:
        raise WrongState("Hand the club over, or close it, before you leave.")
    _depart(own)
    own.delete()


def _removable(access: Access, membership_id: int) -> Membership:
    access.require_organiser()
    other = get_or_refuse(access.club.memberships.all(), membership_id, "member")
    if other.role == Role.OWNER or (other.role == Role.ORGANISER and not access.is_owner):
        raise NotAllowed("Only the owner can remove an organiser, and nobody the owner.")
    return other


def remove(access: Access, membership_id: int) -> None:
    """This also turns an applicant down, and lifts a ban."""
    _depart(other := _removable(access, membership_id))
    other.delete()
    _tell(other, _NEWS_OF_REMOVAL[other.role])


def _tell(membership: Membership, news: str) -> None:
    club = membership.club
    notify([membership.user_id], Subject.CLUB, news.format(club.name), club.get_absolute_url())


def ban(access: Access, membership_id: int) -> None:
    _depart(other := _removable(access, membership_id))
    if other.role != Role.BANNED:
        _tell(other, "The organisers of {} have banned you.")
    other.role, other.mentor_offer, other.wears_colours = Role.BANNED, "", False
    other.save()


def _depart(membership: Membership) -> None:
    club, user = membership.club, membership.user
    if membership.role in BELONGING:
        club.past_memberships.create(user=user, joined_at=membership.joined_at)
    Reply.objects.filter(night__club=club, user=user, occasion=F("night__next_at")).delete()
    member_leaving.send(Membership, membership=membership)
    rooms.changed(rooms.own_room(user.pk))
    rooms.evict(user.pk)


def appoint(access: Access, membership_id: int) -> None:
    _give_role(access, membership_id, Role.ORGANISER)


def demote(access: Access, membership_id: int) -> None:
    _give_role(access, membership_id, Role.MEMBER)


def hand_over(access: Access, membership_id: int) -> None:
    """The owner stays on as an organiser."""
    _give_role(access, membership_id, Role.OWNER)


def _give_role(access: Access, membership_id: int, role: Role) -> None:
    access.require_owner()
    club = access.club
    other = get_or_refuse(club.members.exclude(role=Role.OWNER), membership_id, "member")
    if other.role == role:
        return
    if role == Role.OWNER:
        club.memberships.filter(role=Role.OWNER).update(role=Role.ORGANISER)
        # In a real member's hands it is a real club, which `remove_demo` must leave alone.
        club.is_sample &= other.user.is_sample
        club.save(update_fields=["is_sample"])
    other.role = role
    other.save()
    _tell(other, f"Your role in {{}} is now: {role}.")


def wear_colours(access: Access) -> None:
    """A member plays in one club's colours at most."""
    own = access.require_member()
    own.user.memberships.update(wears_colours=Q(pk=own.pk))


def take_colours_off(access: Access) -> None:
    Membership.objects.filter(pk=access.require_member().pk).update(wears_colours=False)
