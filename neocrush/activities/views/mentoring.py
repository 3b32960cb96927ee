from typing import Any

from django.db.models import Q
from django.http.response import HttpResponseBase

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.web.http import PageRequest
from neocrush.activities.services import mentoring
from neocrush.chat.blocks import kept_apart
from neocrush.clubs.access import Readers
from neocrush.clubs.models import Club, Mentorship
from neocrush.clubs.views import club_page, club_region
from neocrush.matches.models import Match
from neocrush.matches.schemas import results_in

GAMES_SHOWN = 3


@club_region("neocrush/activities/mentors_live.html", every=5)
def mentors_region(audience: Audience, club: Club, readers: Readers) -> dict[str, Any]:
    present = readers.members
    own = Mentorship.objects.filter(Q(mentor__in=present) | Q(newcomer__in=present))
    pairs = list(own.select_related("mentor", "newcomer").order_by("id"))
    offering = readers.where(
        lambda access: access.is_member and access.require_member().mentor_offer
    )
    offers = list(club.members.exclude(mentor_offer="").select_related("user").order_by("pk"))
    apart = kept_apart([each.user_id for each in offers])
    return {
        "mentors": [(each, audience.ids - apart[each.user_id]) for each in offers],
        "pairs": [
            (pair, reader, _games_of(pair, reader))
            for pair in pairs
            for reader in (pair.mentor, pair.newcomer)
            if pair.club_id == club.pk and reader.pk in present
        ],
        "may_ask": present - {pair.newcomer_id for pair in pairs},
        "not_offering": present - offering,
        "experienced": mentoring.experienced(present),
    }


def _games_of(pair: Mentorship, reader: User) -> dict[str, Any]:
    visible = Match.objects.visible_to(reader).filter(seats__user=pair.newcomer)
    finished = Match.objects.visible_to(reader).finished_by(pair.newcomer)[:GAMES_SHOWN]
    return {
        "running": visible.filter(due_at__isnull=False, rated=False).order_by("-created_at")[
            :GAMES_SHOWN
        ],
        "history": results_in(finished, pair.newcomer),
    }


def mentors_page(request: PageRequest, club_id: int) -> HttpResponseBase:
    return club_page(request, club_id, "neocrush/activities/mentors.html", mentors_region)
