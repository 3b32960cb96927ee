"""A finished game's replay frames, score curve and coach's review."""

from itertools import islice

from django.core.cache import caches

from crosshoc_site.foundation.web.refusals import BadInput, NotFound, WrongState
from crosshoc_site.foundation.web.schemas import Output
from neocrush.engine import coach, foresight
from neocrush.engine import player as engine
from neocrush.engine.board import Pair, format_board, position, positions
from neocrush.matches.choices import Ending, Mode
from neocrush.matches.duel_schemas import Cells
from neocrush.matches.duelling import FROZEN
from neocrush.matches.guidance import ProgressOut, SwapCells, progress_of
from neocrush.matches.models import Match, Seat
from neocrush.matches.move_schemas import Frame, Played, framed, played
from neocrush.matches.plies import own_plies, plies_of
from neocrush.matches.score_schemas import ranked

FRAMES_A_PAGE = 500


class FramesOut(Output):
    board: list[str]
    progress: ProgressOut | None
    total: int
    frames: list[Frame]


class OptionOut(Output):
    swap: SwapCells
    points: int
    gain: int


class MomentOut(Output):
    seq: int
    board: list[str]
    obstacles: Cells | None
    progress: ProgressOut | None
    played: OptionOut
    best: OptionOut
    is_best: bool
    by_solution: bool


class RetryOut(Output):
    move: Played
    points: int
    best_points: int
    gain: int
    is_best: bool


def check_public(game: Match) -> None:
    if not game.is_over:
        raise WrongState("The seed stays secret until the game is over.")
    if not game.seed_is_public:
        raise WrongState("A daily challenge's replays stay hidden until its day has ended.")


def replayed_seat(game: Match, seat_id: int | None, viewer_id: int | None) -> Seat:
    """The seat asked for, or else the viewer's own, or else the winner's."""
    check_public(game)
    seats = game.seats.all()
    if seat_id is None:
        best = ranked(game)[0][1] if game.is_duel else max(seats, key=lambda seat: seat.score)
        return game.seat_of(viewer_id) or best
    if seat := next((seat for seat in seats if seat.pk == seat_id), None):
        return seat
    raise NotFound("This game has no such seat.")


def swaps_on_board(seat: Seat) -> int:
    game = seat.game
    return sum(each.seq for each in game.seats.all()) if game.mode == Mode.TURNS else seat.seq


def frames_of(seat: Seat, after: int) -> FramesOut:
    """On a shared board, every frame carries the score of the seat that was asked for."""
    start, frames, score = engine.begin(seat.game.setup), [], 0
    for number, ply in enumerate(islice(plies_of(seat), after + FRAMES_A_PAGE)):
        score = ply.outcome.player.score if ply.seat == seat else score
        if number >= after:
            frames.append(framed(ply.swap, {**played(ply.outcome, ply.of_duel), "score": score}))
    return FramesOut(
        board=format_board(start.board),
        progress=progress_of(seat.game.terms, start),
        total=swaps_on_board(seat),
        frames=frames,
    )


def score_curve(seat: Seat) -> list[tuple[float, float]]:
    """The score against seconds of play, or against moves where there is no clock."""
    game, curve = seat.game, [(0.0, 0.0)]
    for ply in own_plies(seat):
        player = ply.outcome.player
        along = player.last_swap_ms / 1000 if game.time_limit else player.legal_moves
        curve.append((along, player.score))
    ends = game.play_ms(seat.ends_at) / 1000 if game.time_limit and seat.ends_at else curve[-1][0]
    return [*curve, (max(ends, curve[-1][0]), seat.score)]


def _is_at_par(seat: Seat) -> bool:
    return seat.ending == Ending.GOAL and seat.legal_moves <= len(seat.game.terms.solution)


def review_of(seat: Seat) -> list[MomentOut]:
    def work_out() -> list[MomentOut]:
        numbered = enumerate(plies_of(seat), 1)
        own = [
            (number, ply.before, ply.swap, ply.stance)
            for number, ply in numbered
            if ply.seat == seat
        ]
        return [_moment_out(moment) for moment in coach.review(own, at_par=_is_at_par(seat))]

    return caches["local"].get_or_set(f"review:{seat.game_id}:{seat.pk}", work_out) or []


def _moment_out(moment: coach.Moment) -> MomentOut:
    def shown(option: foresight.Option) -> OptionOut:
        swap = [position(cell) for cell in option.swap]
        return OptionOut(swap=swap, points=option.points, gain=moment.gain(option))

    before = moment.before
    return MomentOut(
        seq=moment.number,
        board=format_board(before.board),
        obstacles=positions(moment.stance.side.ice) if moment.stance else None,
        progress=progress_of(before.setup.terms, before),
        played=shown(moment.played),
        best=shown(moment.best),
        is_best=moment.is_best,
        by_solution=moment.by_solution,
    )


def retry(seat: Seat, seq: int, swap: Pair) -> RetryOut:
    """Play another swap in place of a recorded one. Nothing is stored."""
    if not 1 <= seq <= swaps_on_board(seat):
        raise NotFound("This player made no such swap.")
    _, before, recorded, _, stance, _ = next(islice(plies_of(seat), seq - 1, None))
    if objection := before.objection(*swap):
        raise BadInput(objection, code="bad_swap")
    if stance and set(swap).intersection(stance.frozen):
        raise BadInput(FROZEN, code="bad_swap")
    moment = coach.judge(seq, before, recorded, stance, at_par=_is_at_par(seat))
    tried, foreseen = engine.Swap(*swap, recorded.at_ms), foresight.foresee(before.board, swap)
    return RetryOut(
        move=played(engine.play(before, tried)),
        points=foreseen.points,
        best_points=moment.best.points,
        gain=moment.gain(foreseen),
        is_best=moment.is_matched_by(tried),
    )
