from collections import Counter
from typing import Any

from django.db.models import Sum
from django.http.response import HttpResponseBase
from django.utils import timezone

from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.web.http import PageRequest
from neocrush.activities.models import Goal, Hunt
from neocrush.activities.services import challenges
from neocrush.clubs.access import Readers
from neocrush.clubs.models import Club
from neocrush.clubs.views import club_page, club_region
from neocrush.rewards.tallies import Measure

ENDED_SHOWN, HELPERS_SHOWN = 6, 3


@club_region("neocrush/activities/challenges_live.html")
def challenges_region(audience: Audience, club: Club, readers: Readers) -> dict[str, Any]:
    return {
        "goals": [goal_context(goal) for goal in _current_and_latest(club.goals.all())],
        "hunts": [_hunt_context(hunt, audience) for hunt in _current_and_latest(club.hunts.all())],
    }


def _current_and_latest(periods: Any) -> list[Any]:
    now, latest_first = timezone.now(), periods.order_by("-ends_at", "pk")
    return [
        *latest_first.filter(ends_at__gt=now),
        *latest_first.filter(ends_at__lte=now)[:ENDED_SHOWN],
    ]


def goal_context(goal: Goal) -> dict[str, Any]:
    in_order = challenges.standing(goal).order_by("seat__user")
    shares = in_order.values_list("seat__user", "seat__user__username")
    given = Counter({(pk, name): amount for pk, name, amount in shares.annotate(Sum("amount"))})
    return {
        "goal": goal,
        "total": given.total(),
        "percent": min(100 * given.total() // goal.target, 100),
        "best": [(name, amount) for (_, name), amount in given.most_common(HELPERS_SHOWN) if name],
        "given": [(pk, amount) for (pk, _), amount in given.items()],
    }


def _hunt_context(hunt: Hunt, audience: Audience) -> dict[str, Any]:
    def tasks(reached: dict[str, int]) -> list[tuple[str, int, int]]:
        return [
            (label, min(reached.get(name, 0), hunt.targets[name]), hunt.targets[name])
            for name, label in Measure.choices
            if name in hunt.targets
        ]

    hunters = list(hunt.hunters.select_related("user").order_by("finished_at", "pk"))
    not_begun = audience.ids - {each.user_id for each in hunters}
    return {
        "hunt": hunt,
        "progress": [(not_begun, tasks({})), *((h.user_id, tasks(h.reached)) for h in hunters)],
        "finishers": [each for each in hunters if each.finished_at],
    }


def challenges_page(request: PageRequest, club_id: int) -> HttpResponseBase:
    return club_page(request, club_id, "neocrush/clubs/page.html", challenges_region)
