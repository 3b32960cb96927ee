from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import member_or_none
from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.realtime.regions import region
from crosshoc_site.foundation.web.http import PageRequest
from crosshoc_site.foundation.web.refusals import get_or_refuse
from neocrush.events import services
from neocrush.events.models import Event
from neocrush.pages.excerpts import excerpt
from neocrush.pages.shortcuts import page_view, render_live
from neocrush.ranked.services import leaderboards

LISTED, LEADERS_SHOWN = 12, 50


@require_safe
def event_list(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    coming = Event.objects.filter(ends_at__gt=now).order_by("starts_at")
    past = Event.objects.filter(ends_at__lte=now).order_by("-ends_at")[:LISTED]
    return render(request, "neocrush/events/list.html", {"events": [*coming, *past]})


@region("neocrush/events/event_live.html", leaderboards.ROOM)
def event_region(audience: Audience, event_id: int) -> dict[str, Any]:
    event = get_or_refuse(Event.objects.all(), event_id, "event")
    table = excerpt(services.leaders(event), lambda place: place.user.pk, audience, LEADERS_SHOWN)
    return {"event": event, "table": table}


@page_view
def event_page(request: PageRequest, event_id: int) -> HttpResponse:
    live = event_region.show(request, event_id=event_id)
    event = live.context["event"]
    bests = services.bests_of(event, member_or_none(request))
    levels = [(level, bests.get(level.pk)) for level in event.levels.all() if event.has_begun]
    return render_live(request, "neocrush/events/event.html", live, levels=levels)
