from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from crosshoc_site.foundation.accounts.authentication import MemberRequest, player_or_none
from crosshoc_site.foundation.web.http import absolute
from crosshoc_site.foundation.web.previews import Preview
from neocrush.achievements import sharing
from neocrush.clubs.access import clubs_of
from neocrush.dares import services
from neocrush.pages.shortcuts import member_action, page_view

ROWS_SHOWN = 50


@page_view
def dare_page(request: HttpRequest, dare_id: UUID) -> HttpResponse:
    dare, player = services.find(dare_id), player_or_none(request)
    seat, is_own = dare.seat, player == dare.seat.user
    memberships = clubs_of(player) if player and is_own else []
    preview = Preview(
        title=f"Can you beat {seat.name}'s {seat.score:,} in Neo Crush?",
        description=f"The same board, {seat.game.time_limit} seconds and one try.",
        url=absolute(dare.get_absolute_url()),
        image=absolute(f"{sharing.score_url(seat)}/picture.jpg"),
        is_indexed=False,
    )
    context = {
        "dare": dare,
        "preview": preview,
        "badge": sharing.SCORE_BADGE,
        "is_own": is_own,
        "clubs": [(each.club, services.is_posted(dare, each.club)) for each in memberships],
        "own_try": services.try_of(dare, player),
        "table": services.table_of(dare)[:ROWS_SHOWN],
    }
    return render(request, "neocrush/dares/dare.html", context)


@member_action
def offer(request: MemberRequest, game_id: UUID) -> str:
    return services.offer(game_id, request.user).get_absolute_url()
