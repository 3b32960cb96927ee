"""Lets bots play the sample members' games, move by move, so that the club has a real history."""

from collections.abc import Mapping
from datetime import datetime

from crosshoc_site.foundation.database.bulk import insert_rows
from neocrush.engine import bots
from neocrush.engine import player as engine
from neocrush.engine.bout import Bout
from neocrush.engine.chance import Stream
from neocrush.engine.duel import Duel
from neocrush.matches import clock, duelling, seat_state
from neocrush.matches.choices import Status
from neocrush.matches.models import Match, Move, Seat

UNTIMED_MS = 10**6


def play_out(game_id: object, starts_at: datetime, strengths: Mapping[int, str]) -> Match:
    """Take a saved game from waiting to finished. Counting its result is left to the caller."""
    game = Match.objects.with_seats().get(pk=str(game_id))
    game.status, game.created_at, game.starts_at = Status.ACTIVE, starts_at, starts_at
    seated = {seat: bots.STRENGTHS[strengths[seat.user_id or 0]] for seat in game.seats.all()}
    if game.is_duel:
        _duel(game, seated)
    else:
        for seat, strength in seated.items():
            _play(game, seat, strength)
    clock.finish(game)
    Match.objects.filter(pk=game.pk).update(needs_settling=False)
    return game


def _play(game: Match, seat: Seat, strength: bots.Strength) -> None:
    dice = Stream(game.seed, f"sample {seat.user_id}")
    player, moves = engine.begin(game.setup), []
    limit_ms = 1000 * game.time_limit if game.time_limit else UNTIMED_MS
    at_ms = bots.pause_ms(strength, dice)
    while not player.ending and at_ms < limit_ms + player.added_ms:
        swap = engine.Swap(*bots.choose(player.board, strength, dice), at_ms)
        outcome = engine.play(player, swap)
        player = outcome.player
        moves.append((seat.pk, player.seq, *swap))
        at_ms += bots.pause_ms(strength, dice, len(outcome.steps))
    insert_rows(Move, ["seat", "seq", "source", "target", "at_ms"], moves)
    seat_state.copy_to(seat, player)
    seat.ending = player.ending
    seat.ends_at = game.moment_at(
        player.last_swap_ms if player.ending else limit_ms + player.added_ms
    )


def _duel(game: Match, seated: Mapping[Seat, bots.Strength]) -> None:
    bout, seats = Bout(game.seed, Duel(1000 * (game.time_limit or 0))), list(seated)
    bout.play_out(
        [bots.duellist(seated[s], Stream(game.seed, f"sample {s.user_id}")) for s in seats]
    )
    moves = [
        (seats[event.place].pk, event.blow.outcome.player.seq, *event.blow.swap)
        for event in bout.events
        if event.blow
    ]
    insert_rows(Move, ["seat", "seq", "source", "target", "at_ms"], moves)
    for seat, player in zip(seats, bout.players, strict=True):
        seat_state.copy_to(seat, player)
        seat.ends_at = game.moment_at(bout.duel.length_ms)
    duelling.keep(game, bout.duel)
