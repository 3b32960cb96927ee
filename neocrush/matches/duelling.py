"""Duels. Their state is kept on the game's row, and changes only under its lock.

The clock lands an attack when it is due. If a swap comes first, that lands it, to the same effect.
"""

from datetime import datetime, timedelta

from crosshoc_site.foundation.realtime.broadcast import hub, publish_on_commit
from crosshoc_site.foundation.web.refusals import BadInput, WrongState
from crosshoc_site.foundation.web.schemas import as_text, iso_time
from neocrush.engine import duel as rules
from neocrush.engine.board import Board, parse_board
from neocrush.engine.duel import Duel, Landing
from neocrush.engine.player import Outcome, Swap
from neocrush.matches.announcements import topic_of
from neocrush.matches.choices import Ending, Mode
from neocrush.matches.duel_schemas import (
    AttackOut,
    DuelOut,
    OfDuel,
    Phase,
    shown_with_seats,
    struck,
)
from neocrush.matches.models import Match, Seat

FROZEN = "A frozen gem cannot move. Match beside it to break the ice."
# A duel is replayed whole, in one answer.
MAX_SECONDS = 300


def check_length(mode: str, seconds: int) -> None:
    if mode == Mode.DUEL and seconds > MAX_SECONDS:
        raise BadInput.in_field("timeLimit", f"A duel lasts {MAX_SECONDS} seconds at most.")


def _boards(game: Match) -> list[Board]:
    return [parse_board(seat.board or []) for seat in game.seated]


def landing_is_due(game: Match, grace: timedelta) -> datetime | None:
    """A knockout waits a little, for an answer that arrived in time to be stored."""
    if not ((duel := game.duel) and (due := duel.next_landing)):
        return None
    at_ms, place = due
    side = duel.sides[place]
    is_fatal = len(side.ice) + side.incoming[0].amount >= rules.KNOCKOUT_ICE
    return game.moment_at(at_ms) + grace * is_fatal


def land_next(game: Match) -> None:
    """The game and its seats are left for the caller to save."""
    if duel := game.duel:
        landing = rules.land_next(duel, _boards(game))
        keep(game, landing.duel)
        _announce_landing(game, landing)


def keep(game: Match, duel: Duel) -> None:
    game.keep_duel(duel)
    for seat, side in zip(game.seated, duel.sides, strict=True) if duel.is_knockout else ():
        seat.ending = Ending.KNOCKED_OUT if side.is_out else Ending.GOAL
        seat.ends_at = game.moment_at(duel.now_ms)


def admit(seat: Seat, duel: Duel, swap: Swap) -> Duel:
    """Land what was due before a swap, unless the swap is refused. Then nothing changes."""
    is_late = duel.lands_by(swap.at_ms)
    landed = rules.landings(duel, _boards(seat.game), swap.at_ms) if is_late else []
    duel = landed[-1].duel if landed else duel
    if duel.is_knockout:
        raise WrongState("This duel has ended in a knockout.", code="not_playing")
    if {swap.source, swap.target}.intersection(duel.stance(seat.place, swap.at_ms).frozen):
        raise BadInput(FROZEN, code="bad_swap")
    for landing in landed:
        _announce_landing(seat.game, landing)
    return duel


def strike(seat: Seat, duel: Duel, outcome: Outcome) -> OfDuel:
    """Count a swap that the seat has a copy of, and return the duel's part of its answer."""
    game, place = seat.game, seat.place
    duel, done = rules.strike(duel, place, outcome)
    game.keep_duel(duel)
    shown = shown_with_seats(game, duel)
    if done.cancelled:
        _announce(game, shown, place, "cancelled", done.cancelled)
    if done.sent:
        lands_at = game.moment_at(duel.sides[1 - place].incoming[-1].lands_ms)
        _announce(game, shown, 1 - place, "sent", done.sent, lands_at)
    return struck(shown, place, done)


def _announce_landing(game: Match, landing: Landing) -> None:
    duel, place, attack = landing
    shown, lands_at = shown_with_seats(game, duel), game.moment_at(attack.lands_ms)
    _announce(game, shown, place, "landed", attack.amount, lands_at)


def _announce(
    game: Match, shown: DuelOut, target: int, phase: Phase, amount: int, at: datetime | None = None
) -> None:
    if not hub.is_running:
        return
    attack: AttackOut = {
        "type": "attack",
        "phase": phase,
        "seatId": shown["sides"][1 - target]["seatId"],
        "targetSeatId": shown["sides"][target]["seatId"],
        "amount": amount,
        "landsAt": iso_time(at),
        "duel": shown,
    }
    publish_on_commit(topic_of(game.id), {"text": as_text(attack)})
