"""Locks a game for a service that changes it (`changing`), and finds the caller's seat."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from crosshoc_site.foundation.web.refusals import NotAllowed, NotFound, get_or_refuse
from neocrush.matches import clock
from neocrush.matches.models import Match, Seat

NO_SUCH_GAME = "There is no such game."


@contextmanager
def changing(game_id: UUID) -> Iterator[Match]:
    with transaction.atomic():
        game = get_or_refuse(Match.objects.locked().with_seats(), game_id, "game")
        clock.catch_up(game, timezone.now())
        yield game


def own_seat(game: Match, user_id: int | None) -> Seat:
    if seat := game.seat_of(user_id):
        return seat
    if game.private:
        raise NotFound(NO_SUCH_GAME)
    raise NotAllowed("You are not a player in this game.", code="not_playing")
