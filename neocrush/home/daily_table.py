"""A club's own table for the daily challenge, with its members' streaks."""

from datetime import timedelta
from typing import Any

from django.http.response import HttpResponseBase

from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.web.http import PageRequest
from neocrush.clubs.access import Readers
from neocrush.clubs.models import Club
from neocrush.clubs.views import club_page, club_region
from neocrush.solo.services import daily

ROWS_SHOWN = 100


@club_region("neocrush/home/club_daily_live.html")
def daily_region(audience: Audience, club: Club, readers: Readers) -> dict[str, Any]:
    day, members = daily.today(), club.members.values("user")
    places, streaks = daily.leaders(day, ROWS_SHOWN, members), daily.streaks_of(members, day)
    tried = daily.tried_by(members, day)
    awaited = sorted(streaks.keys() - tried, key=lambda user: (-streaks[user], user.pk))
    return {
        "daily": {"day": day, "terms": daily.terms_for(day), "ends_at": daily.end_of(day)},
        "places": [(place, streaks.get(place.entry.user, 1)) for place in places],
        "awaited": [(user, streaks[user]) for user in awaited[:ROWS_SHOWN]],
        "have_tried": {user.pk for user in tried},
        "yesterdays_best": daily.leaders(day - timedelta(days=1), 1, members),
    }


def club_daily(request: PageRequest, club_id: int) -> HttpResponseBase:
    return club_page(request, club_id, "neocrush/clubs/page.html", daily_region)
