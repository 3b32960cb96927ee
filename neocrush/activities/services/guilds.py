"""Guilds: teams inside a club. A member is in one at most."""

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.web.gone import Gone, remember
from crosshoc_site.foundation.web.refusals import NotAllowed, WrongState, get_or_refuse
from neocrush.chat.blocks import check_not_blocked
from neocrush.clubs.access import Access
from neocrush.clubs.models import Guild, Membership
from neocrush.clubs.services import feed
from neocrush.clubs.services.clubs import name_must_be_free, readers_of

MAX_MEMBERS = 20


def _guildless(access: Access) -> Membership:
    if (own := access.require_member()).guild_id:
        raise WrongState("Leave your guild first.")
    return own


def captained(access: Access) -> Guild:
    own = access.require_member()
    if not (own.guild and own.guild.captain_id == own.user_id):
        raise NotAllowed("That is for a guild's captain.")
    return own.guild


def found(access: Access, name: str, emblem: str) -> Guild:
    own = _guildless(access)
    with name_must_be_free():
        own.guild = access.club.guilds.create(name=name, emblem=emblem, captain=own.user)
    own.save()
    url = own.guild.get_absolute_url()
    feed.post_news(access.club, own.user_id, f"founded the guild {name}.", url)
    return own.guild


def invite(access: Access, membership_id: int) -> None:
    guild = captained(access)
    guildless, captain = access.club.members.filter(guild=None), access.require_member().user
    other = get_or_refuse(guildless, membership_id, "member without a guild")
    check_not_blocked(captain, [other.user_id], "You cannot invite that member.")
    if not guild.invitees.filter(pk=other.user_id).exists():
        guild.invitees.add(other.user)
        news = f"You are invited to the guild {guild.name}."
        notify([other.user_id], Subject.CLUB, news, guild.get_absolute_url())


def _take_invitation(own: Membership, guild_id: int) -> Guild:
    guild = get_or_refuse(own.user.guild_invitations.filter(club=own.club), guild_id, "invitation")
    guild.invitees.remove(own.user)
    return guild


def accept(access: Access, guild_id: int) -> None:
    own = _guildless(access)
    own.guild = guild = _take_invitation(own, guild_id)
    if guild.members.count() >= MAX_MEMBERS:
        raise WrongState(f"A guild has {MAX_MEMBERS} members at most.")
    own.save()
    url = guild.get_absolute_url()
    feed.post_news(access.club, own.user_id, f"joined the guild {guild.name}.", url)


def decline(access: Access, guild_id: int) -> None:
    _take_invitation(access.require_member(), guild_id)


def leave(access: Access) -> None:
    drop(access.require_member())


def expel(access: Access, membership_id: int) -> None:
    guild = captained(access)
    drop(other := get_or_refuse(guild.memberships.all(), membership_id, "guild member"))
    _tell([other.user_id], guild, f"You are no longer in the guild {guild.name}.")


def _tell(user_ids: list[int], guild: Guild, news: str) -> None:
    notify(user_ids, Subject.CLUB, news, guild.club.url_of("guilds"))


def _make_captain(guild: Guild, user: User) -> None:
    guild.captain = user
    guild.save()
    _tell([user.pk], guild, f"You are now captain of the guild {guild.name}.")


def pass_captaincy(access: Access, membership_id: int) -> None:
    guild = captained(access)
    _make_captain(guild, get_or_refuse(guild.members, membership_id, "guild member").user)


def disband(access: Access, guild_id: int) -> None:
    access.require_organiser()
    guild = get_or_refuse(access.club.guilds.all(), guild_id, "guild")
    _tell(guild.members.user_ids(), guild, f"The guild {guild.name} was disbanded.")
    _close(guild, "This guild was disbanded.")


def _close(guild: Guild, why: str) -> None:
    gone = Gone(why, guild.club.url_of("guilds"), "See the club's guilds")
    remember(guild.get_absolute_url(), gone, readers_of(guild.club))
    guild.delete()


def drop(membership: Membership) -> None:
    """A captain is followed by whoever has been in the club longest. The last one out closes it."""
    if not (guild := membership.guild):
        return
    membership.guild = None
    membership.save()
    rooms.evict(membership.user_id)
    if not (heir := guild.members.order_by("joined_at", "id").first()):
        _close(guild, "This guild closed when its last member left.")
    elif guild.captain_id == membership.user_id:
        _make_captain(guild, heir.user)
