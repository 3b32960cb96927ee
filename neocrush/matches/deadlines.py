"""The job that acts on games whose deadline has come."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from crosshoc_site.foundation.background import jobs
from crosshoc_site.foundation.database.batches import batches
from neocrush.matches import batch_changes, clock
from neocrush.matches.choices import Mode, Status
from neocrush.matches.models import Match

# A new deadline is mostly further ahead than this, so the job sees it coming and is on time.
LOOKS_AHEAD = timedelta(milliseconds=500)
LANDINGS_AT_ONCE = 200


def advance_due_games() -> datetime | None:
    """Return when it is needed again."""
    now = timezone.now()
    near = Match.objects.filter(due_at__lte=now + LOOKS_AHEAD).order_by("due_at")
    due, duels, next_at = [], [], None
    for pk, due_at, mode, status in near.values_list("pk", "due_at", "mode", "status"):
        if due_at and due_at > now:
            next_at = due_at
            break
        due.append(pk)
        if (mode, status) == (Mode.DUEL, Status.ACTIVE):
            duels.append(pk)
    landed = {pk for some in batches(duels, LANDINGS_AT_ONCE) for pk in _land_attacks(some, now)}
    jobs.for_each((pk for pk in due if pk not in landed), _advance)
    # One deadline may be followed closely by another.
    return now if due else next_at


def _land_attacks(duel_ids: Sequence[UUID], now: datetime) -> set[UUID]:
    """Together, since there is one to every four swaps. Return the duels that need no more."""
    try:
        with batch_changes.changing_all(duel_ids) as batch:
            for game in batch.games.values():
                if clock.land_due_attacks(game, now):
                    batch.add_change(game)
    except Exception:
        # Each is then tried alone, which reports the one at fault and spares the others.
        return set()
    return {pk for pk, game in batch.games.items() if not game.due_at or game.due_at > now}


@transaction.atomic
def _advance(game_id: UUID) -> None:
    clock.catch_up(Match.objects.locked().with_seats().get(pk=game_id), timezone.now())
