"""Runs the audits, and then shows that they can fail, by doing harm that they must notice."""

import json
import time
from collections.abc import Callable, Iterator
from copy import deepcopy
from pathlib import Path

from django.db import connection, transaction
from django.db.models import F

from benchmarks.chaos import audit
from benchmarks.chaos.town import Told
from deck.models import CreditEntry, Loan, Payment, Unit
from neocrush.matches.choices import Mode, Status
from neocrush.matches.models import Match, Move
from neocrush.ranked.models import PlayerStats
from neocrush.rewards.models import Trophy
from neocrush.tournaments.models import ArenaPlayer, Format, Pairing, Tournament

SETTLING_SECONDS = 60
DUELS = Match.objects.filter(mode=Mode.DUEL, status=Status.COMPLETED, seats__seq__gt=0)
IN_ROUNDS = Pairing.objects.exclude(tournament__format=Format.ARENA)


def _lend_a_key_unasked(told: Told) -> None:
    Loan.objects.all().delete()
    Loan.objects.create(offer_id=1, owner_id=1, seat=1, unit_id=1, state=Loan.State.LENT)


def _mix_up_duels(told: Told) -> None:
    DUELS.update(stored_duel=DUELS[0].stored_duel)


# By the audit, and the words with which it has to answer.
HARMS: dict[Callable[[Told], Iterator[str]], dict[str, Callable[[Told], object]]] = {
    audit.moves: {"but lost": lambda _: Move.objects.filter(seq__gt=1).delete()},
    audit.games: {
        "ice and attacks": _mix_up_duels,
        "totals": lambda _: PlayerStats.objects.update(total_games=F("total_games") + 1),
    },
    audit.payments: {
        "payments on record": lambda told: told.paid.update(unheard_of=100),
        "refunds on record": lambda _: Payment.objects.update(refunded_cents=1),
    },
    audit.keys: {
        "got no key": lambda told: told.keys[0].update(key=None),
        "two people": lambda told: told.keys.append(told.keys[0] | {"holder": 0}),
        "on loan": _lend_a_key_unasked,
        "stock": lambda _: Unit.objects.update(retired_at=F("created_at")),
    },
    audit.tournaments: {
        "not ended": lambda _: Tournament.objects.update(status=Status.ACTIVE),
        "A result": lambda _: IN_ROUNDS.update(first_points=F("first_points") + 1),
        "arena's points": lambda _: ArenaPlayer.objects.update(points=F("points") + 2),
        "trophies": lambda _: Trophy.objects.all().delete(),
        "prize": lambda _: CreditEntry.objects.update(cents=F("cents") * 2),
    },
}


def _unnoticed(told: Told) -> Iterator[str]:
    for check, harms in HARMS.items():
        for words, harm in harms.items():
            with transaction.atomic():
                harm(harmed := deepcopy(told))
                if not any(words in fault for fault in check(harmed)):
                    yield f"The audit of {check.__name__} did not notice: {words}"
                transaction.set_rollback(True)


def _wait_for_jobs() -> None:
    """What is still undone after that is the audit's to report."""
    unsettled = Match.objects.filter(needs_settling=True)
    unrewarded = Tournament.objects.filter(status=Status.COMPLETED, is_rewarded=False)
    deadline = time.monotonic() + SETTLING_SECONDS
    while (unsettled.exists() or unrewarded.exists()) and time.monotonic() < deadline:
        time.sleep(0.2)


def _summary(told: Told) -> str:
    completed = Match.objects.filter(status=Status.COMPLETED)
    ended = Tournament.objects.filter(status=Status.COMPLETED)
    return (
        f"{completed.count()} games, {completed.filter(mode=Mode.DUEL).count()} of them duels; "
        f"{len(told.acknowledged):,} acknowledged moves; "
        f"{ended.count()} tournaments, {ended.filter(format=Format.ARENA).count()} of them arenas; "
        f"{len(told.paid)} payments, {len(told.refunded)} refunds, {len(told.keys)} loans of a key"
    )


def run(notes: str) -> tuple[str, list[str]]:
    # It dates from before the faults.
    connection.close()
    told = Told(**json.loads(Path(notes).read_text()))
    _wait_for_jobs()
    faults = [fault for check in audit.AUDITS for fault in check(told)]
    return _summary(told), faults or list(_unnoticed(told))
