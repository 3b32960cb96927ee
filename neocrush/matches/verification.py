"""Checking that a stored result follows from the seed and the moves."""

from collections.abc import Iterator
from datetime import timedelta

from neocrush.engine import player as engine
from neocrush.engine import results
from neocrush.engine.chance import seed_hash
from neocrush.matches import duel_replays, turn_taking
from neocrush.matches.choices import PLAYED_TO_THE_END, Ending
from neocrush.matches.clock import GRACE
from neocrush.matches.models import Match, Seat
from neocrush.matches.seat_state import seat_columns


def discrepancies(game: Match) -> list[str]:
    if seed_hash(game.seed) != game.seed_hash:
        return ["The seed is not the one whose hash was published."]
    if game.is_duel:
        return list(_duel_faults(game))
    find = _turn_faults if game.turn else _faults
    return [f"{seat.name}: {fault}" for seat in game.seats.all() for fault in find(game, seat)]


def _duel_faults(game: Match) -> Iterator[str]:
    bout = duel_replays.replay(game)
    if any(seat.ending == Ending.TIME for seat in game.seated):
        bout.run_clock(bout.duel.length_ms)
    if bout.duel != game.duel:
        yield "The stored ice and attacks are not those that the replay gives."
    # Swaps that arrive in the last millisecond together are given the next ones.
    if bout.duel.now_ms >= bout.duel.length_ms + GRACE / timedelta(milliseconds=1):
        yield "A swap is timed outside the clock."
    for seat, player, side in zip(game.seated, bout.players, bout.duel.sides, strict=True):
        if seat.ending != Ending.RESIGNED and side.is_out != (seat.ending == Ending.KNOCKED_OUT):
            yield f"{seat.name}: the ending {seat.ending} does not fit {len(side.ice)} ice"
        yield from (f"{seat.name}: {fault}" for fault in _differences(seat, player))


def _turn_faults(game: Match, seat: Seat) -> Iterator[str]:
    turns, _ = turn_taking.replay(game)
    player = turns.players[list(game.seats.all()).index(seat)]
    return _differences(seat, player._replace(board=turns.mover.board))


def _faults(game: Match, seat: Seat) -> Iterator[str]:
    player = engine.begin(game.setup)
    for seq, swap in enumerate(seat.swaps(), 1):
        if player.ending or player.objection(swap.source, swap.target):
            yield f"swap {seq} is one that the game did not allow"
            return
        if not _is_in_time(game, player, swap):
            yield f"swap {seq} is timed outside the player's clock"
        player = engine.play(player, swap).player
    yield from _differences(seat, player)


def _differences(seat: Seat, player: engine.Player) -> Iterator[str]:
    for column, value in _expected(seat, player).items():
        if getattr(seat, column) != value:
            yield f"{column} is stored as {getattr(seat, column)}, but the replay gives {value}"


def _is_in_time(game: Match, player: engine.Player, swap: engine.Swap) -> bool:
    is_late = game.time_limit is not None and swap.at_ms >= game.time_limit * 1000 + player.added_ms
    return player.last_swap_ms <= swap.at_ms and not is_late


def _expected(seat: Seat, player: engine.Player) -> dict[str, object]:
    bonus = results.perfect_bonus(player.score, legal_moves=player.legal_moves, swaps=player.seq)
    expected = seat_columns(player)
    if seat.game.is_duel:
        return expected | {"perfect_bonus": 0}
    expected["perfect_bonus"] = bonus if seat.ending in PLAYED_TO_THE_END else 0
    if not seat.game.turn and (player.ending or seat.ending in (Ending.GOAL, Ending.MOVES)):
        expected["ending"] = player.ending
    return expected
