"""What the lobby lists, for its page and the API."""

from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime import presence
from neocrush.chat import blocks
from neocrush.matches import hosting
from neocrush.matches.announcements import players_place
from neocrush.matches.choices import GameType, Mode, Status
from neocrush.matches.models import Match, MatchQuerySet

LISTED = 20
MEMBERS_LISTED = 40
# A program need not hold a socket while its room fills.
LISTED_UNATTENDED_FOR = timedelta(minutes=2)


def _running() -> MatchQuerySet:
    games = Match.objects.filter(due_at__isnull=False, private=False)
    return games.with_seats().order_by("-created_at", "pk")


def open_rooms() -> list[Match]:
    """Rooms that anyone may join and in which somebody is waiting, one at most for each host."""
    waiting = _running().filter(
        game_type=GameType.MULTIPLAYER, starts_at=None, invitees=None, host__is_banned=False
    )
    rooms = list(waiting[: 5 * LISTED])
    present = presence.counts_at(map(players_place, rooms))
    new_since = timezone.now() - LISTED_UNATTENDED_FOR
    attended = [r for r in rooms if present[players_place(r)] or r.created_at > new_since]
    newest = {room.host_id: room for room in reversed(attended)}
    return [room for room in attended if newest[room.host_id] == room][:LISTED]


def games_to_watch() -> list[Match]:
    """Games between several players come first, and those with a stake first among them."""
    is_lively = ~Q(game_type=GameType.QUICK_PLAY) | Q(mode__in=[Mode.PRACTICE, Mode.SPEED])
    games = _running().filter(is_lively, status=Status.ACTIVE, host__is_guest=False)[: 5 * LISTED]
    return sorted(games, key=lambda game: (game.is_solo, not game.is_contest))[:LISTED]


def overview(readers: set[int]) -> dict[str, Any]:
    """Each room, game and member is paired with the readers who may see it, given the blocks."""
    online, rooms, games = presence.members_online(), open_rooms(), games_to_watch()
    members = list(online.order_by("username")[:MEMBERS_LISTED])
    players = [player for game in rooms + games for player in game.player_ids]
    apart = blocks.kept_apart([*players, *(member.pk for member in members)])

    def with_readers(game: Match) -> tuple[Match, set[int]]:
        return game, readers.difference(*(apart[player] for player in game.player_ids))

    return {
        "rooms": [with_readers(room) for room in rooms],
        "games": [with_readers(game) for game in games],
        "online": [(member, readers - apart[member.pk]) for member in members],
        "online_count": online.count(),
    }


def invitations_of(member: User) -> list[Match]:
    invitations = hosting.invitations_of(member)
    apart = blocks.kept_apart_from(member) if invitations else set()
    return [game for game in invitations if apart.isdisjoint(game.player_ids)]
