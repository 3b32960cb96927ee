"""Every room that a page may follow or chat in, and who is let in.

The site's wiring hands this table to the page socket and to the chat's routes.
"""

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime.rooms import NUMBER, UUID, Kind, anyone
from neocrush.clubs.access import look_up
from neocrush.clubs.models import Membership, Mentorship
from neocrush.matches.announcements import LOBBY
from neocrush.matches.choices import Status
from neocrush.matches.models import Match, Seat
from neocrush.ranked.services import leaderboards
from neocrush.tournaments import services as tournaments


def _in_guild(user: User | None, key: str) -> bool:
    return bool(user and Membership.objects.active().filter(user=user, guild=int(key)).exists())


def _in_mentorship(user: User | None, key: str) -> bool:
    return bool(user and Mentorship.objects.of(user).filter(pk=key, is_accepted=True).exists())


def _is_player(user: User | None, game_id: str) -> bool:
    return bool(user and user.seats.filter(game__id=game_id).exists())


def _is_watcher(user: User | None, game_id: str) -> bool:
    is_public = Match.objects.filter(pk=game_id, private=False).exists()
    return is_public and not _is_player(user, game_id)


def _is_on_team(user: User | None, game_id: str, team: str) -> bool:
    """Only once the game has begun, since until then a player could listen and cross over."""
    begun = Seat.objects.filter(game__id=game_id, team=team).exclude(game__status=Status.WAITING)
    return bool(user and begun.filter(user=user).exists())


def _sees_tournament(user: User | None, tournament_id: str) -> bool:
    return tournaments.visible_to(user).filter(pk=tournament_id).exists()


ROOM_KINDS = [
    Kind(LOBBY, anyone, has_chat=True),
    Kind(leaderboards.ROOM, anyone),
    Kind(f"players[.]({UUID})", _is_player, has_chat=True),
    Kind(f"watchers[.]({UUID})", _is_watcher, has_chat=True),
    Kind(f"team[.]({UUID})[.]([12])", _is_on_team, has_chat=True),
    Kind(f"tournament[.]({UUID})", _sees_tournament, has_chat=True),
    Kind(f"club[.]({NUMBER})", lambda user, key: look_up(key, user).can_see),
    Kind(f"clubhouse[.]({NUMBER})", lambda user, key: look_up(key, user).is_insider, has_chat=True),
    Kind(f"guild[.]({NUMBER})", _in_guild, has_chat=True),
    Kind(f"mentoring[.]({NUMBER})", _in_mentorship, has_chat=True),
]
