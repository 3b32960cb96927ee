"""A club's live channel, and its overlay for OBS."""

from typing import Any

from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_replace
from django.http import Http404, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from crosshoc_site.common.http import PageRequest, absolute
from neocrush.clubs.access import Access, look_up
from neocrush.clubs.models import Club
from neocrush.community import broadcasts
from neocrush.hub.pages import explaining_refusals, live_page
from neocrush.hub.views.clubs import club_page
from neocrush.hub.views.tournaments import standing_of
from neocrush.matches.delay import game_as_seen

REMARKS_SHOWN = 20


def _on_screen(club: Club) -> dict[str, Any]:
    if not (broadcast := broadcasts.on_air(club)):
        return {}
    remarks = broadcast.remarks.select_related("author").order_by("-id")[:REMARKS_SHOWN]
    screen: dict[str, Any] = {"broadcast": broadcast, "remarks": list(remarks)}
    if game := broadcasts.game_shown(broadcast):
        seen = game_as_seen(game, None)
        boards = {each.seat_id: each.board for each in seen.boards}
        players = sorted(seen.players, key=lambda player: (player.team, player.seat_id))
        ends_at = max((player.ends_at for player in players if player.ends_at), default=None)
        screen |= {
            "game": game,
            "players": [(player, boards.get(player.seat_id)) for player in players],
            "teams": seen.teams,
            "seconds_left": ends_at and max((ends_at - timezone.now()).total_seconds(), 0),
        }
    return screen | (standing_of(broadcast.tournament) if broadcast.tournament else {})


@club_page("live")
def channel(request: PageRequest, access: Access) -> dict[str, Any]:
    club = access.club
    address = reverse("neocrush:club_overlay", args=[club.pk, club.overlay_code])
    return _on_screen(club) | {"overlay_url": access.is_organiser and absolute(address)}


# OBS adds a streamer's custom CSS as a <style> element, which often imports a web font.
@csp_replace({"style-src": [SELF, UNSAFE_INLINE, "https:"], "font-src": [SELF, "https:", "data:"]})
@never_cache
@require_safe
@explaining_refusals
def overlay(request: PageRequest, club_id: int, code: str) -> HttpResponse:
    """OBS cannot sign in, so the address itself is the key."""
    club = look_up(club_id, None).club
    if not constant_time_compare(code, club.overlay_code):
        raise Http404
    return live_page(request, "clubs/overlay", {"club": club} | _on_screen(club))
