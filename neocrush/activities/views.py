"""The tabs that activities add to a club, and the live channel's overlay for OBS."""

from collections import Counter
from typing import Any

from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_replace
from django.db.models import F, Q, QuerySet, Sum
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache

from crosshoc_site.foundation.accounts.authentication import MemberRequest
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.realtime.regions import region
from crosshoc_site.foundation.web.http import PageRequest
from crosshoc_site.foundation.web.refusals import get_or_refuse
from neocrush.activities.forms import InvitationForm
from neocrush.activities.models import Goal, GuildMatch, Hunt
from neocrush.activities.services import broadcasts, challenges, guild_matches, guilds, mentoring
from neocrush.chat.blocks import kept_apart
from neocrush.clubs.access import Readers, look_up
from neocrush.clubs.models import Club, Mentorship
from neocrush.clubs.views import club_page, club_region, press
from neocrush.matches.choices import Status
from neocrush.matches.delay import game_as_seen
from neocrush.matches.models import Match
from neocrush.matches.schemas import results_in
from neocrush.pages.shortcuts import member_action, page_view, render_live
from neocrush.rewards.tallies import Measure
from neocrush.tournaments.arena import standings as arena_standings
from neocrush.tournaments.scoreboard import Scoreboard
from neocrush.tournaments.tables import tables_of

MATCHES_SHOWN = 10
ENDED_SHOWN, HELPERS_SHOWN = 6, 3
GAMES_SHOWN = 3
REMARKS_SHOWN = 20


def _in_guild(readers: Readers, guild_id: int | None) -> set[int]:
    return {each.user_id for each in readers.memberships if each.guild_id == guild_id}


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
    template = "neocrush/activities/guild.html"
    return club_page(request, club_id, template, guild_region, guild_id=guild_id)


@member_action
def invite_to_guild(request: MemberRequest, club_id: int) -> None:
    if not (form := InvitationForm(request.POST)).is_valid():
        raise Http404
    press(request, club_id, guilds.invite, membership_id=form.cleaned_data["membership"])


@member_action
def leave_guild(request: MemberRequest, club_id: int) -> str:
    """It does not lead back, since a guild's page goes with its last member."""
    press(request, club_id, guilds.leave)
    return reverse("neocrush:club_guilds", args=[club_id])


@member_action
def disband_guild(request: MemberRequest, club_id: int, guild_id: int) -> str:
    press(request, club_id, guilds.disband, guild_id=guild_id)
    return reverse("neocrush:club_guilds", args=[club_id])


@club_region("neocrush/activities/challenges_live.html")
def challenges_region(audience: Audience, club: Club, readers: Readers) -> dict[str, Any]:
    return {
        "goals": [goal_context(goal) for goal in _current_and_latest(club.goals.all())],
        "hunts": [_hunt_context(hunt, audience) for hunt in _current_and_latest(club.hunts.all())],
    }


def _current_and_latest(periods: Any) -> list[Any]:
    now, latest_first = timezone.now(), periods.order_by("-ends_at", "pk")
    ended = latest_first.filter(ends_at__lte=now)[:ENDED_SHOWN]
    return [*latest_first.filter(ends_at__gt=now), *ended]


def goal_context(goal: Goal) -> dict[str, Any]:
    in_order = challenges.valid_contributions(goal).order_by("seat__user")
    shares = in_order.values_list("seat__user", "seat__user__username")
    given = Counter({(pk, name): amount for pk, name, amount in shares.annotate(Sum("amount"))})
    return {
        "goal": goal,
        "total": given.total(),
        "percent": min(100 * given.total() // goal.target, 100),
        "best": [(name, amount) for (_, name), amount in given.most_common(HELPERS_SHOWN) if name],
        "given": [(pk, amount) for (pk, _), amount in given.items()],
    }


def _hunt_context(hunt: Hunt, audience: Audience) -> dict[str, Any]:
    def tasks(reached: dict[str, int]) -> list[tuple[str, int, int]]:
        return [
            (label, min(reached.get(name, 0), hunt.targets[name]), hunt.targets[name])
            for name, label in Measure.choices
            if name in hunt.targets
        ]

    hunters = list(hunt.hunters.select_related("user").order_by("finished_at", "pk"))
    not_begun = audience.ids - {each.user_id for each in hunters}
    return {
        "hunt": hunt,
        "progress": [(not_begun, tasks({})), *((h.user_id, tasks(h.reached)) for h in hunters)],
        "finishers": [each for each in hunters if each.finished_at],
    }


def challenges_page(request: PageRequest, club_id: int) -> HttpResponseBase:
    return club_page(request, club_id, "neocrush/clubs/page.html", challenges_region)


@club_region("neocrush/activities/mentors_live.html", every=5)
def mentors_region(audience: Audience, club: Club, readers: Readers) -> dict[str, Any]:
    present = readers.members
    own = Mentorship.objects.filter(Q(mentor__in=present) | Q(newcomer__in=present))
    pairs = list(own.select_related("mentor", "newcomer").order_by("id"))
    offering = {each.user_id for each in readers.memberships if each.mentor_offer}
    offers = list(club.members.exclude(mentor_offer="").select_related("user").order_by("pk"))
    apart = kept_apart([each.user_id for each in offers])
    return {
        "mentors": [(each, audience.ids - apart[each.user_id]) for each in offers],
        "pairs": [
            (pair, reader, _games_of(pair, reader))
            for pair in pairs
            for reader in (pair.mentor, pair.newcomer)
            if pair.club_id == club.pk and reader.pk in present
        ],
        "may_ask": present - {pair.newcomer_id for pair in pairs},
        "not_offering": present - offering,
        "experienced": mentoring.experienced(present),
    }


def _games_of(pair: Mentorship, reader: User) -> dict[str, Any]:
    visible = Match.objects.visible_to(reader).filter(seats__user=pair.newcomer)
    finished = Match.objects.visible_to(reader).finished_by(pair.newcomer)[:GAMES_SHOWN]
    return {
        "running": visible.filter(due_at__isnull=False, rated=False).order_by("-created_at")[
            :GAMES_SHOWN
        ],
        "history": results_in(finished, pair.newcomer),
    }


def mentors_page(request: PageRequest, club_id: int) -> HttpResponseBase:
    return club_page(request, club_id, "neocrush/activities/mentors.html", mentors_region)


def _on_screen(club: Club) -> dict[str, Any]:
    if not (broadcast := club.broadcasts.on_air()):
        return {}
    remarks = broadcast.remarks.select_related("author").order_by("-id")[:REMARKS_SHOWN]
    screen: dict[str, Any] = {"broadcast": broadcast, "remarks": list(remarks)}
    if game := broadcasts.game_shown(broadcast):
        seen = game_as_seen(game, None)
        boards = {each["seatId"]: each["board"] for each in seen.boards}
        seats = sorted(game.seated, key=lambda seat: (seat.team, seat.pk))
        ends_at = max((seat.ends_at for seat in seats if seat.ends_at), default=None)
        screen |= {
            "game": game,
            "players": [(seat, boards.get(seat.pk)) for seat in seats],
            "teams": seen.teams,
            "seconds_left": ends_at and max((ends_at - timezone.now()).total_seconds(), 0),
        }
    return screen


@club_region("neocrush/activities/channel_live.html", every=1)
def channel_region(audience: Audience, club: Club, readers: Readers) -> dict[str, Any]:
    screen = _on_screen(club)
    tournament = screen and screen["broadcast"].tournament
    if tournament and tournament.is_arena:
        return screen | arena_standings.tables_of(tournament, audience)
    return screen | (tables_of(Scoreboard(tournament), audience) if tournament else {})


def channel_page(request: PageRequest, club_id: int) -> HttpResponseBase:
    return club_page(request, club_id, "neocrush/activities/channel.html", channel_region)


@region("neocrush/activities/overlay_live.html", "club.{club_id}", every=1)
def overlay_region(audience: Audience, club_id: int, code: str) -> dict[str, Any]:
    """Once its address is revoked it is blank, since an error page would go out on the stream."""
    club = Club.objects.filter(pk=club_id).first()
    if club and constant_time_compare(code, club.overlay_code):
        return {"club": club} | _on_screen(club)
    return {}


# OBS adds a streamer's custom CSS as a <style> element, which often imports a web font.
@csp_replace({"style-src": [SELF, UNSAFE_INLINE, "https:"], "font-src": [SELF, "https:", "data:"]})
@never_cache
@page_view
def overlay(request: PageRequest, club_id: int, code: str) -> HttpResponse:
    """OBS cannot sign in, so the address itself is the key."""
    club = look_up(club_id, None).club
    if not constant_time_compare(code, club.overlay_code):
        raise Http404
    live = overlay_region.show(request, club_id=club_id, code=code)
    return render_live(request, "neocrush/activities/overlay.html", live)
