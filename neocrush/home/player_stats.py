"""A player's recent games, chart and record against a rival, for their page and the dashboard."""

from collections import Counter, defaultdict
from statistics import mean
from typing import Any

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.charts import Chart, line_chart
from neocrush.matches.choices import SET_MODES, Ending, Mode, Status
from neocrush.matches.models import Match
from neocrush.matches.schemas import results_in
from neocrush.matches.score_schemas import ranked
from neocrush.ranked.services.stats import stats_of

GAMES_CHARTED = 100
AVERAGED_OVER = 5
GAMES_SHOWN = 6


def own_figures(user: User) -> dict[str, Any]:
    return {
        "player": user,
        "stats": stats_of(user),
        "unfinished": Match.objects.unfinished_by(user)[:GAMES_SHOWN],
        "history": results_in(Match.objects.finished_by(user)[:GAMES_SHOWN], user),
    }


def improvement_of(player: User, viewer: User | None) -> Chart | None:
    """Points a minute, so that games of different lengths can share a chart."""
    seats = player.seats.filter(
        game__in=Match.objects.visible_to(viewer), game__status=Status.COMPLETED, ending=Ending.TIME
    ).exclude(game__mode__in=[*SET_MODES, Mode.DUEL])
    latest = list(seats.select_related("game").order_by("-ends_at")[:GAMES_CHARTED])[::-1]
    if len(latest) < 2:
        return None
    paces = [60 * seat.score / (seat.game.time_limit or 60) for seat in latest]
    means = [mean(paces[max(end - AVERAGED_OVER, 0) : end]) for end in range(1, len(paces) + 1)]
    summary = f"Points a minute went from {means[0]:,.0f} to {means[-1]:,.0f}."
    series = [(f"Mean of {AVERAGED_OVER} games", means), ("Each game", paces)]
    days = [f"{seat.ends_at:%d %b %Y}".lstrip("0") for seat in (latest[0], latest[-1])]
    return line_chart(summary, [(name, list(enumerate(each))) for name, each in series], days)


def record_against(rival: User, viewer: User | None) -> dict[str, Counter[str]]:
    """The viewer's wins, ties and losses, by mode. Games on one team are left out."""
    record = defaultdict[str, Counter[str]](Counter)
    if viewer is None or viewer == rival:
        return {}
    shared = Match.objects.filter(seats__user=viewer, status=Status.COMPLETED)
    for game in shared.filter(seats__user=rival).with_seats():
        places = {seat.user_id: (rank, seat.team) for rank, seat in ranked(game)}
        (own, team), (theirs, their_team) = places[viewer.pk], places[rival.pk]
        if not team or team != their_team:
            outcome = "won" if own < theirs else "lost" if own > theirs else "tied"
            kind = game.name if game.even_odds else game.get_mode_display()
            record[kind][outcome] += 1
    return dict(sorted(record.items()))
