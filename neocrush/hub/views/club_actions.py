"""Everything that is posted to a club: its buttons and its forms."""

from collections.abc import Callable

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.urls import reverse

from crosshoc_site.foundation.accounts.authentication import MemberRequest
from crosshoc_site.foundation.web.forms import posted, refusals_shown_on
from crosshoc_site.foundation.web.http import see_other
from crosshoc_site.foundation.web.refusals import NotFound, WrongState
from neocrush.activities.services import broadcasts, challenges, guilds, mentoring
from neocrush.clubs.access import Access, changing, look_up
from neocrush.clubs.forms import FORMS, FoundingForm
from neocrush.clubs.services import clubs, feed, members, nights
from neocrush.pages.shortcuts import explaining_refusals, member_action, page

ACTIONS: dict[str, Callable[[Access], None]] = {
    "leave": members.leave,
    "wear-colours": members.wear_colours,
    "take-colours-off": members.take_colours_off,
    "renew-links": clubs.renew_links,
    "close": clubs.close,
    "leave-guild": guilds.leave,
    "stop-offering": mentoring.stop_offering,
    "end-broadcast": broadcasts.end,
}
ACTIONS_ON_A_ROW: dict[str, Callable[[Access, int], None]] = {
    "approve": members.approve,
    "remove": members.remove,
    "ban": members.ban,
    "appoint": members.appoint,
    "demote": members.demote,
    "hand-over": members.hand_over,
    "delete-post": feed.delete_post,
    "call-off": nights.call_off,
    "come": nights.come,
    "stay-away": nights.stay_away,
    "delete-hunt": challenges.delete_hunt,
    "delete-goal": challenges.delete_goal,
    "invite": guilds.invite,
    "accept-guild": guilds.accept,
    "decline-guild": guilds.decline,
    "expel": guilds.expel,
    "make-captain": guilds.pass_captaincy,
    "disband": guilds.disband,
    "ask-mentor": mentoring.ask,
    "accept-newcomer": mentoring.accept,
    "end-mentoring": mentoring.end,
}
# The page that held their button may be gone afterwards.
THEN_TO_GUILDS = ("leave-guild", "disband")


@member_action
def act(request: MemberRequest, club_id: int, action: str) -> str | None:
    key = request.POST.get("key", "")
    with changing(club_id, request.user) as access:
        if action == "join":
            members.join(access, key)
        elif action in ACTIONS:
            ACTIONS[action](access)
        elif action in ACTIONS_ON_A_ROW and key.isascii() and key.isdecimal() and len(key) < 19:
            _act_on_a_row(ACTIONS_ON_A_ROW[action], access, int(key))
        else:
            raise Http404
    if action == "close":
        return reverse("neocrush:clubs")
    return access.club.url_of("guilds") if action in THEN_TO_GUILDS else None


def _act_on_a_row(action: Callable[[Access, int], None], access: Access, key: int) -> None:
    try:
        action(access, key)
    except NotFound as gone:
        raise WrongState(f"{gone.message} It may have been dealt with already.") from gone


@login_required
@explaining_refusals
def fill_in(request: MemberRequest, club_id: int, name: str) -> HttpResponse:
    if not (form_class := FORMS.get(name)):
        raise Http404
    form_class.needs(access := look_up(club_id, request.user))
    # Pictures are decoded here, before the club is locked.
    form = form_class(access, posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_shown_on(form), changing(club_id, request.user) as form.access:
            return see_other(form.save())
    context = {"form": form, "title": form.heading, "submit": form.submit, "lead": access.club.name}
    return page(request, request.user, "form", context, 422 if form.errors else 200)


@login_required
def found(request: MemberRequest) -> HttpResponse:
    form = FoundingForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            return see_other(clubs.found(request.user, form.cleaned_data).get_absolute_url())
    context = {"form": form, "title": "Found a club", "submit": "Found it"}
    return page(request, request.user, "form", context, 422 if form.errors else 200)
