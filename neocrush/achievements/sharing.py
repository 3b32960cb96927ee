"""What a member can show off by a link: an achievement, or a score."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.core.signing import BadSignature, Signer
from django.db.models import QuerySet
from django.urls import reverse

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import NotFound
from neocrush.achievements.models import Unlock
from neocrush.matches.models import Seat
from neocrush.rewards.tallies import counted_seats

SCORE_BADGE = "img/badges/score.webp"


@dataclass(frozen=True)
class Boast:
    user: User
    badge: str
    headline: str
    detail: str
    earned_at: datetime | None
    url: str


def _signer() -> Signer:
    """A score's address is signed, so that it is shared only when its player passes it on."""
    return Signer(sep=".", salt="shared score")


def shareable() -> QuerySet[Seat]:
    seats = counted_seats().filter(user__is_guest=False, game__hints=False)
    return seats.exclude(game__time_limit=None).select_related("user", "game")


def score_url(seat: Seat) -> str:
    """Nothing, for a score that would not count on a leaderboard either."""
    if not shareable().filter(pk=seat.pk).exists():
        return ""
    return reverse("neocrush:score", args=[_signer().sign(str(seat.pk))])


def of_score(token: str) -> Boast:
    try:
        seat = shareable().filter(pk=_signer().unsign(token)).first()
    except BadSignature:
        seat = None
    if not (seat and seat.user):
        raise NotFound("There is no such score.")
    detail = f"points in {seat.game.time_limit} seconds: {seat.game.get_mode_display().lower()}"
    return Boast(seat.user, SCORE_BADGE, f"{seat.score:,}", detail, seat.ends_at, score_url(seat))


def of_unlock(token: UUID) -> Boast:
    if not (unlock := Unlock.objects.filter(pk=token).select_related("user").first()):
        raise NotFound("There is no such achievement.")
    earned, url = unlock.achievement, unlock.get_absolute_url()
    return Boast(
        unlock.user, earned.badge, earned.name, earned.description, unlock.unlocked_at, url
    )
