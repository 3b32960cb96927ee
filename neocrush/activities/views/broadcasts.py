"""A club's live channel, and its overlay for OBS."""

from typing import Any

from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_replace
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache

from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.realtime.regions import region
from crosshoc_site.foundation.web.http import PageRequest
from neocrush.activities.services import broadcasts
from neocrush.clubs.access import Readers, look_up
from neocrush.clubs.models import Club
from neocrush.clubs.views import club_page, club_region
from neocrush.matches.delay import game_as_seen
from neocrush.pages.shortcuts import page_view, render_live
from neocrush.tournaments.scoreboard import Scoreboard
from neocrush.tournaments.tables import tables_of

REMARKS_SHOWN = 20


def _on_screen(club: Club) -> dict[str, Any]:
    if not (broadcast := club.broadcasts.on_air()):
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
    return screen


@club_region("neocrush/activities/channel_live.html", every=1)
def channel_region(audience: Audience, club: Club, readers: Readers) -> dict[str, Any]:
    screen = _on_screen(club)
    tournament = screen and screen["broadcast"].tournament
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
