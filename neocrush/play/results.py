"""What the results screen says about a finished game."""

from typing import Any

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db.models import Max

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.charts import Chart, line_chart
from crosshoc_site.foundation.web.http import absolute
from neocrush.achievements import sharing
from neocrush.chat.blocks import kept_apart_from
from neocrush.clubs.models import Club
from neocrush.dares import services as dares
from neocrush.matches.choices import SET_MODES, Ending, GameType, Mode, Status
from neocrush.matches.duel_replays import ice_curves
from neocrush.matches.models import SEAT_SCORE, Match, Seat
from neocrush.matches.replays import score_curve
from neocrush.matches.score_schemas import ranked, teams_of
from neocrush.pages.templatetags.neocrush_tags import clock
from neocrush.ranked.services import leaderboards
from neocrush.solo import content
from neocrush.solo.models import Level
from neocrush.solo.services import daily, progress
from neocrush.solo.views import daily_result
from neocrush.tournaments.arena.views import after_game
from neocrush.tournaments.models import Tournament

LINES_CHARTED = 4
_WON = {Mode.PUZZLE: "Solved!", Mode.BOSS: "Victory!", Mode.LESSON: "Well done!"}
_ENDED = {Ending.TIME: "Time!", Ending.MOVES: "Out of moves", Ending.DECLARED: "Finished"}


def origin_of(game: Match) -> dict[str, Any]:
    """The puzzle, boss, lesson or level that a game is of, so that it can be played again."""
    attempt = getattr(game, "attempt", None)
    event_try = getattr(game, "event_try", None) if game.mode == Mode.LEVEL else None
    source, dare = attempt or (event_try and event_try.level), dares.dare_of(game)
    return {
        "game": game,
        "event": event_try and event_try.level.event,
        "dare": dare,
        "challenge_id": source.challenge_id if source else dare.pk if dare else "",
        "challenge": attempt and content.by_key(attempt.key),
        "tournament": game.is_contest and Tournament.objects.filter(pairings__game=game).first(),
    }


def result_of(game: Match, viewer: User | None) -> dict[str, Any]:
    places, own = ranked(game), game.seat_of(viewer.pk if viewer else None)
    seat, result = own or places[0][1], origin_of(game)
    best = best_before(game, viewer)
    target = result["dare"] and result["dare"].seat
    others = [target] if target else [other for _, other in places if other != seat]
    entry = own and daily.finished_entries().filter(seat=own).first()
    return result | {
        "seat": seat,
        "standing": result["tournament"] and after_game(game, result["tournament"], viewer),
        "own": own,
        "places": places,
        "teams": teams_of(game),
        "share_url": own and not entry and absolute(sharing.score_url(own)),
        "may_dare": own and not game.is_contest and dares.daring_seats().contains(own),
        "rematch": game.rematch and game.rematch.status != Status.CANCELLED and game.rematch,
        "may_rematch": _may_rematch(game, viewer if own else None),
        "is_tie": [rank for rank, each in places if each.ending != Ending.RESIGNED] == [1, 1],
        "waits_for_staff": game.rated and any(each.is_held for _, each in places),
        "has_won": seat.score > target.score if target else not game.is_solo and (1, own) in places,
        "verdict": _solo_verdict(game, seat, own, target)
        if game.is_solo
        else _verdict(places, own),
        "stars": progress.stars_for(game, seat),
        "has_stars": game.mode in (Mode.PUZZLE, Mode.BOSS) or game.terms.drill,
        "is_best": own and own.ending != Ending.RESIGNED and 0 < best < own.score,
        "chart": _chart(game, [seat, *others]),
        "following": result["challenge"] and content.following(result["challenge"]),
        "daily": entry and daily_result(entry),
        "level": _level(game, result["challenge_id"], viewer),
    }


def _may_rematch(game: Match, player: User | None) -> bool:
    if not player or game.game_type != GameType.MULTIPLAYER:
        return False
    return kept_apart_from(player).isdisjoint(game.player_ids)


def _level(game: Match, level_id: str, viewer: User | None) -> Level | None:
    if game.mode != Mode.LEVEL or not level_id.isdecimal():
        return None
    return Level.objects.visible_to(viewer).filter(pk=level_id).first()


def _solo_verdict(game: Match, seat: Seat, own: Seat | None, target: Seat | None) -> str:
    if not own:
        return f"{seat.name}: {game.name}"
    if seat.ending == Ending.RESIGNED:
        return "You resigned"
    if target:
        return f"You beat {target.name}!" if seat.score > target.score else "The score stands"
    if game.terms.is_met(seat.reached):
        return _WON.get(Mode(game.mode), "Goal met!")
    return f"{game.title} wins" if game.terms.boss else _ENDED[Ending(seat.ending)]


def _verdict(places: list[tuple[int, Seat]], own: Seat | None) -> str:
    winners = [seat for rank, seat in places if rank == 1]
    if own and own.ending == Ending.RESIGNED:
        return _loss_by_default(own)
    if all(seat.ending == Ending.RESIGNED for seat in winners):
        return "Nobody played on"
    if winners[0].team:
        return _team_verdict(winners, own)
    if (duel := winners[0].game.duel) and len(winners) == 1:
        verdict = f"{winners[0].name} wins" if own != winners[0] else "You win"
        return f"{verdict} by a knockout!" if duel.is_knockout else f"{verdict}!"
    if own and own not in winners:
        return f"You came {ordinal(next(rank for rank, seat in places if seat == own))}"
    if len(winners) > 1:
        return "A tie for first"
    return "You win!" if own else f"{winners[0].name} wins"


def _loss_by_default(own: Seat) -> str:
    if own.game.is_contest and not own.seq:
        return "You made no move"
    return "You forfeited" if own.game.turn else "You resigned"


def _team_verdict(winners: list[Seat], own: Seat | None) -> str:
    if len({seat.team for seat in winners}) > 1:
        return "The teams tie"
    team = winners[0].game.teams[winners[0].team or 1]
    return "Your team wins!" if own in winners else f"{team} wins"


def _chart(game: Match, seats: list[Seat]) -> Chart | None:
    if max(seat.legal_moves for seat in seats) < 2:
        return None
    if game.is_duel:
        curves = ice_curves(game)
        lines = [(seat.name, curves[seat.place]) for seat in seats]
        summary = "Each player's ice, with what was on its way, through the duel."
        return line_chart(summary, lines, [clock(0), clock(curves[0][-1][0])])
    series = [(seat.name, score_curve(seat)) for seat in seats[:LINES_CHARTED]]
    end = max(points[-1][0] for _, points in series)
    labels = [clock(0), clock(end)] if game.time_limit else ["Start", f"Move {end:,.0f}"]
    return line_chart(f"The score rose to {seats[0].score:,} by {labels[1]}.", series, labels)


def best_before(game: Match, player: User | None) -> int:
    """The player's best in earlier games of this kind: the same challenge, or the same clock."""
    if player is None or game.mode in (Mode.DUEL, Mode.DARE):
        return 0
    seats = player.seats.filter(
        game__status=Status.COMPLETED,
        game__created_at__lt=game.created_at,
        game__time_limit=game.time_limit,
    ).exclude(ending=Ending.RESIGNED)
    if attempt := getattr(game, "attempt", None):
        seats = seats.filter(game__attempt__key=attempt.key)
    else:
        seats = seats.exclude(game__mode__in=SET_MODES)
    return seats.aggregate(best=Max(SEAT_SCORE))["best"] or 0


def record_for(game: Match, club: Club | None = None) -> leaderboards.LeaderboardRow | None:
    if game.time_limit is None or game.mode in SET_MODES or game.is_duel:
        return None
    return leaderboards.record(game.time_limit, club)
