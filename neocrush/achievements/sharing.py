"""Links with which a member shares an achievement or a score."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.core.signing import BadSignature, Signer
from django.db.models import QuerySet
from django.urls import reverse

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import NotFound, get_or_refuse
from neocrush.achievements.models import Unlock
from neocrush.matches.models import Seat
from neocrush.rewards.tallies import counted_seats

SCORE_BADGE = "img/badges/score.webp"


@dataclass(frozen=True)
class SharedResult:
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
    """The link that shares a score, or "" for one that would not count on a leaderboard."""
    if not shareable().filter(pk=seat.pk).exists():
        return ""
    return reverse("neocrush:score", args=[_signer().sign(str(seat.pk))])


def of_score(token: str) -> SharedResult:
    try:
        seat = shareable().filter(pk=_signer().unsign(token)).first()
    except BadSignature:
        seat = None
    if not (seat and seat.user):
        raise NotFound("There is no such score.")
    detail = f"points in {seat.game.time_limit} seconds: {seat.game.get_mode_display().lower()}"
    return SharedResult(
        seat.user, SCORE_BADGE, f"{seat.score:,}", detail, seat.ends_at, score_url(seat)
    )


def of_unlock(token: UUID) -> SharedResult:
    unlock = get_or_refuse(Unlock.objects.select_related("user"), token, "achievement")
    earned, url = unlock.achievement, unlock.get_absolute_url()
    return SharedResult(
        unlock.user, earned.badge, earned.name, earned.description, unlock.unlocked_at, url
    )
