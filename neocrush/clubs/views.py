"""A club's pages. What they show is in `club_regions`."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import member_or_none, player_or_none
from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.realtime.regions import region
from crosshoc_site.foundation.web.http import PageRequest, see_other
from neocrush.activities.services import broadcasts
from neocrush.clubs.access import Access, clubs_of, look_up, oversees_clubs
from neocrush.clubs.models import BELONGING, Club, Membership, Role
from neocrush.clubs.services import members
from neocrush.home.views import club
from neocrush.pages.shortcuts import explaining_refusals, live_page, page

A_PAGE = 24
Context = dict[str, Any]


@require_safe
def listing(request: PageRequest) -> HttpResponse:
    member = member_or_none(request)
    own = [each.club_id for each in clubs_of(member)] if member else []
    belongs = Q(memberships__role__in=BELONGING, memberships__user__is_banned=False)
    clubs = Club.objects.annotate(size=Count("memberships", filter=belongs)).order_by("-size", "id")
    words = request.GET.get("name", "").replace("\0", "")[:60]
    others = clubs.exclude(pk__in=own).filter(name__icontains=words)
    context = {
        "own": clubs.filter(pk__in=own),
        "words": words,
        "page": Paginator(others, A_PAGE).get_page(request.GET.get("page")),
        "oversees": oversees_clubs(member),
    }
    return page(request, player_or_none(request), "clubs/list", context)


def frame_of(access: Access) -> Context:
    club = access.club
    return {"club": club, "access": access, "broadcast": access.can_see and broadcasts.on_air(club)}


@require_safe
@explaining_refusals
def club_page(request: PageRequest, club_id: int, part: str, **arguments: int) -> HttpResponseBase:
    """Outsiders get the club's door."""
    access = look_up(club_id, member_or_none(request))
    if not access.can_see:
        return door(request, club_id=club_id)
    live = club.BY_PAGE[part].show(request, club_id=club_id, **arguments)
    return live_page(request, f"clubs/{part}", live, frame_of(access) | {"part": part})


@region("neocrush/clubs/door_live.html", "user.{user_id}")
def waiting(audience: Audience, club_id: int, user_id: int) -> Context:
    """Once an organiser has decided, the page is sent away and loads again."""
    asking = Membership.objects.filter(club=club_id, user=user_id, role=Role.APPLICANT)
    audience.admit(asking.values_list("user", flat=True))
    return {}


@require_safe
@explaining_refusals
def door(request: PageRequest, club_id: int, code: str = "") -> HttpResponse:
    access = look_up(club_id, member_or_none(request))
    if access.is_member:
        return see_other(access.club.get_absolute_url())
    context: Context = {"code": code, "is_invited": members.is_invited(access, code)}
    if access.role == Role.APPLICANT:
        context["live"] = waiting.show(request, club_id=club_id, user_id=request.user.pk)
    return page(request, player_or_none(request), "clubs/door", frame_of(access) | context)
