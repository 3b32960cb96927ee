"""Joining and leaving a queue, and starting a download."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.humanize.templatetags.humanize import ordinal
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from catalog.views.games import open_game
from crosshoc_site.foundation.accounts.authentication import MemberRequest, member_or_none
from crosshoc_site.foundation.web.http import PageRequest, local_address, see_other, sign_in_first
from crosshoc_site.foundation.web.refusals import Refusal
from deck.stock import downloads, holds
from deck.views.refusals import explain


@require_POST
def queue(request: PageRequest, game_id: int) -> HttpResponse:
    game, platform = open_game(request, game_id), request.POST.get("platform", "")
    back = local_address(request.POST.get("next"), f"{game.get_absolute_url()}#lease")
    if not (user := member_or_none(request)):
        return sign_in_first(request, then=back)
    try:
        if "leave" in request.POST:
            holds.leave(user, game, platform)
            messages.success(request, f"You have left the queue for {game.title}.")
        else:
            place = ordinal(holds.join(user, game, platform).position)
            messages.success(request, f"You are {place} in line. We mail you when it is your turn.")
    except Refusal as refusal:
        return explain(request, refusal, back)
    return see_other(back)


@require_safe
@login_required
def download(request: MemberRequest, download_id: UUID) -> HttpResponse:
    """The link is made only now, so that a page left open never holds one that has expired."""
    return redirect(downloads.link_for(request.user, download_id))
