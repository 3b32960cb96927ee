from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from crosshoc_site.accounts.authentication import member_or_none, player_or_none
from crosshoc_site.common.http import PageRequest
from neocrush.clubs.access import one
from neocrush.events import services
from neocrush.events.models import Event
from neocrush.hub.pages import explaining_refusals, live_page, page

LISTED, LEADERS_SHOWN = 12, 50


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    coming = Event.objects.filter(ends_at__gt=now).order_by("starts_at")
    past = Event.objects.filter(ends_at__lte=now).order_by("-ends_at")[:LISTED]
    return page(request, player_or_none(request), "events", {"events": [*coming, *past]})


@require_safe
@explaining_refusals
def event_page(request: PageRequest, event_id: int) -> HttpResponse:
    event, member = one(Event.objects.all(), event_id, "event"), member_or_none(request)
    bests, places = services.bests_of(event, member), services.leaders(event)
    context = {
        "event": event,
        "levels": [(level, bests.get(level.pk)) for level in event.levels.all() if event.has_begun],
        "places": [p for n, p in enumerate(places) if n < LEADERS_SHOWN or p.user == member],
    }
    return live_page(request, "event", context)
