"""What the lobby lists, for its page and the API."""

from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from crosshoc_site.accounts.models import User
from crosshoc_site.live import presence
from neocrush.chat.blocks import kept_apart_from
from neocrush.matches import hosting
from neocrush.matches.announcements import players_place
from neocrush.matches.models import IS_CONTEST, Game, GameType, MatchQuerySet, Mode, Status

LISTED = 20
MEMBERS_LISTED = 40
# A program need not hold a socket while its room fills.
LISTED_UNATTENDED_FOR = timedelta(minutes=2)


def _running() -> MatchQuerySet:
    games = Game.objects.filter(due_at__isnull=False, private=False)
    return games.with_seats().order_by("-created_at")


def open_rooms(viewer: User | None) -> list[Game]:
    """Those that anyone may join, and in which somebody is waiting: one for each host."""
    waiting = _running().filter(
        game_type=GameType.MULTIPLAYER, starts_at=None, invitees=None, host__is_banned=False
    )
    rooms = list(waiting.exclude(host__in=kept_apart_from(viewer) if viewer else [])[: 5 * LISTED])
    present = presence.counts_at(map(players_place, rooms))
    new_since = timezone.now() - LISTED_UNATTENDED_FOR
    attended = [r for r in rooms if present[players_place(r)] or r.created_at > new_since]
    newest = {room.host_id: room for room in reversed(attended)}
    return [room for room in attended if newest[room.host_id] == room][:LISTED]


def games_to_watch() -> list[Game]:
    """Games between several players come first, and those with a stake first among them."""
    is_lively = ~Q(game_type=GameType.QUICK_PLAY) | Q(mode__in=[Mode.PRACTICE, Mode.SPEED])
    games = _running().filter(is_lively, status=Status.ACTIVE, host__is_guest=False)[: 5 * LISTED]
    return sorted(games, key=lambda game: (game.is_solo, not game.is_contest))[:LISTED]


def overview(viewer: User | None) -> dict[str, Any]:
    online = presence.members_online()
    return {
        "rooms": open_rooms(viewer),
        "games": games_to_watch(),
        "online": list(online.order_by("username")[:MEMBERS_LISTED]),
        "online_count": online.count(),
    }


def calls_for(member: User) -> dict[str, Any]:
    """What is waiting for this member now: challenges, and games with something at stake."""
    own = Game.objects.filter(seats__user=member, seats__ending="", due_at__isnull=False)
    return {
        "invitations": invitations_of(member),
        "contests": own.filter(IS_CONTEST).exclude(starts_at=None),
    }


def invitations_of(member: User) -> list[Game]:
    invitations = hosting.invitations_of(member)
    apart = kept_apart_from(member) if invitations else set()
    return [game for game in invitations if game.host_id not in apart]
