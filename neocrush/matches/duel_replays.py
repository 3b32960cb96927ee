"""A duel played again from its seed and swaps."""

from collections.abc import Sequence

from crosshoc_site.foundation.web.refusals import NotFound
from crosshoc_site.foundation.web.schemas import Output
from neocrush.engine.board import format_board
from neocrush.engine.bout import Bout, Event
from neocrush.engine.duel import Duel
from neocrush.matches.duel_schemas import Corner, DuelOut, duel_out, struck
from neocrush.matches.models import Match, Move
from neocrush.matches.move_schemas import PlayOut, play_out, played


class EventOut(Output):
    """The start, a landing, or a swap with its `play`."""

    duel: DuelOut
    play: PlayOut | None


class CourseOut(Output):
    events: list[EventOut]


def replay(game: Match) -> Bout:
    """A swap that the rules refuse is left out, so that verifying finds it missing."""
    if not (stored := game.duel):
        raise NotFound("This game is not a duel that has begun.")
    places = {seat.pk: place for place, seat in enumerate(game.seated)}
    bout = Bout(game.seed, Duel(1000 * (game.time_limit or 0)))
    for move in Move.objects.filter(seat__in=places).order_by("at_ms"):
        bout.play(places[move.seat_id], move.swap)
    bout.run_clock(stored.now_ms)
    return bout


def shown_after(event: Event, seat_ids: Sequence[int]) -> DuelOut:
    corners = [
        Corner(seatId=seat_id, seq=player.seq, score=player.score, board=format_board(player.board))
        for seat_id, player in zip(seat_ids, event.players, strict=True)
    ]
    return duel_out(event.duel, corners)


def event_out(event: Event, seat_ids: Sequence[int]) -> EventOut:
    shown, play = shown_after(event, seat_ids), None
    if blow := event.blow:
        done = played(blow.outcome, struck(shown, event.place, blow.strike))
        # The event has the duel already.
        done["duel"] = None
        play = play_out(seat_ids[event.place], format_board(blow.before.board), blow.swap, done)
    return EventOut(duel=shown, play=play)


def course_of(game: Match) -> CourseOut:
    seat_ids = [seat.pk for seat in game.seated]
    return CourseOut(events=[event_out(event, seat_ids) for event in replay(game).events])


def ice_curves(game: Match) -> list[list[tuple[float, float]]]:
    """For each seat, its ice with what was on its way, against seconds of play."""
    events = replay(game).events
    return [
        [(each.duel.now_ms / 1000, each.duel.sides[place].load) for each in events]
        for place in (0, 1)
    ]
