from typing import Any

from django.db.models import F, QuerySet
from django.http import Http404
from django.http.response import HttpResponseBase
from django.urls import reverse

from crosshoc_site.foundation.accounts.authentication import MemberRequest
from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.web.http import PageRequest
from crosshoc_site.foundation.web.refusals import get_or_refuse
from neocrush.activities.forms import InvitationForm
from neocrush.activities.models import GuildMatch
from neocrush.activities.services import guild_matches, guilds
from neocrush.chat.blocks import kept_apart
from neocrush.clubs.access import Readers
from neocrush.clubs.models import Club
from neocrush.clubs.views import club_page, club_region, press
from neocrush.matches.models import Status
from neocrush.pages.shortcuts import member_action

MATCHES_SHOWN = 10


def _in_guild(readers: Readers, guild_id: int | None) -> set[int]:
    return readers.where(
        lambda access: access.is_member and access.require_member().guild_id == guild_id
    )


def _latest(matches: QuerySet[GuildMatch]) -> QuerySet[GuildMatch]:
    played = matches.exclude(game__status=Status.CANCELLED)
    return played.select_related("game").order_by("-id")[:MATCHES_SHOWN]


@club_region("neocrush/activities/guilds_live.html")
def guilds_region(audience: Audience, club: Club, readers: Readers) -> dict[str, Any]:
    standings = guild_matches.standings(club)
    return {
        "standings": [(each, _in_guild(readers, each.guild.pk)) for each in standings],
        "guildless": _in_guild(readers, None),
        "invitations": club.guilds.annotate(invitee=F("invitees")).order_by("id"),
        "matches": _latest(club.guild_matches.all()),
    }


@club_region("neocrush/activities/guild_live.html")
def guild_region(audience: Audience, club: Club, readers: Readers, guild_id: int) -> dict[str, Any]:
    guild = get_or_refuse(club.guilds.all(), guild_id, "guild")
    own, invitees = _in_guild(readers, guild.pk), list(guild.invitees.order_by("username"))
    invited = {each.pk for each in invitees}
    apart = kept_apart([captain_id := guild.captain_id or 0])[captain_id]
    free = club.members.filter(guild=None).exclude(user__in=invited | apart)
    return {
        "guild": guild,
        "members": guild.members.select_related("user").order_by("joined_at", "pk"),
        "invitees": invitees,
        "invitable": free.select_related("user").order_by("user__username"),
        "matches": _latest(guild_matches.matches_of(guild)),
        "own": own,
        "captain": own & {guild.captain_id},
        "invited": invited,
        "uninvited": readers.members - own - invited,
    }


def guilds_page(request: PageRequest, club_id: int) -> HttpResponseBase:
    return club_page(request, club_id, "neocrush/clubs/page.html", guilds_region)


def guild_page(request: PageRequest, club_id: int, guild_id: int) -> HttpResponseBase:
    return club_page(
        request, club_id, "neocrush/activities/guild.html", guild_region, guild_id=guild_id
    )


@member_action
def invite(request: MemberRequest, club_id: int) -> None:
    if not (form := InvitationForm(request.POST)).is_valid():
        raise Http404
    press(request, club_id, guilds.invite, membership_id=form.cleaned_data["membership"])


@member_action
def leave(request: MemberRequest, club_id: int) -> str:
    """It does not lead back, since a guild's page goes with its last member."""
    press(request, club_id, guilds.leave)
    return reverse("neocrush:club_guilds", args=[club_id])


@member_action
def disband(request: MemberRequest, club_id: int, guild_id: int) -> str:
    press(request, club_id, guilds.disband, guild_id=guild_id)
    return reverse("neocrush:club_guilds", args=[club_id])
