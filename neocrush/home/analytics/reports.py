"""The reports of the analytics page. Each is a table, which is drawn or exported as CSV."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, timedelta
from typing import Any

from django.db.models import Avg, Count, F, Max, Q
from django.db.models.functions import TruncWeek

from crosshoc_site.foundation.web.charts import Chart, line_chart
from neocrush.home.analytics.history import History, between, monday_of
from neocrush.matches.choices import SET_MODES, Ending, mode_label
from neocrush.matches.models import SEAT_SCORE

WEEKS_FOLLOWED = 8
DRIFTING_DAYS = range(14, 91)


@dataclass(frozen=True)
class AnalyticsTable:
    title: str
    method: str
    header: list[str]
    rows: list[list[Any]]
    shape: str = "lines"

    @property
    def chart(self) -> Chart:
        """For rows that begin with a date."""
        first, last = self.rows[0], self.rows[-1]
        series = [
            (name, [((row[0] - first[0]).days, row[column]) for row in self.rows])
            for column, name in enumerate(self.header[1:], 1)
        ]
        latest = ", ".join(f"{name} {value}" for name, value in zip(self.header, last, strict=True))
        days = [f"{row[0]:%d %b}".lstrip("0") for row in (first, last)]
        return line_chart(f"The latest: {latest}.", series, days)


def active_members(history: History) -> AnalyticsTable:
    first = history.mondays[0]
    days = [first + timedelta(days=n) for n in range((history.today - first).days + 1)]

    def active(last: date, length: int) -> int:
        return len(between(history.active, last - timedelta(days=length - 1), length))

    return AnalyticsTable(
        "Active members",
        "Those who finished a game or wrote in the chat that day, or in the 7 or 30 days up to it.",
        ["Day", "Daily", "Weekly", "Monthly"],
        [[day, *(active(day, length) for length in (1, 7, 30))] for day in days],
    )


def games_by_mode(history: History) -> AnalyticsTable:
    seats = history.seats.annotate(of_event=Q(game__event_try__isnull=False))
    counts = seats.values_list("game__mode", "of_event").annotate(Count("game", distinct=True))
    rows = [[mode_label(mode, of_event=of_event), games] for mode, of_event, games in counts]
    return AnalyticsTable(
        "Games by mode",
        "Finished games with a member in them.",
        ["Mode", "Games"],
        sorted(rows, key=lambda row: (-row[1], row[0])),
        shape="bars",
    )


def score_trend(history: History) -> AnalyticsTable:
    dealt = history.seats.exclude(game__mode__in=SET_MODES)
    timed = dealt.filter(ending=Ending.TIME, is_held=False)
    pace = 60.0 * SEAT_SCORE / F("game__time_limit")
    weeks = timed.annotate(week=TruncWeek("ends_at", tzinfo=UTC)).values_list("week")
    rows = weeks.annotate(mean=Avg(pace), best=Max(pace)).order_by("week")
    return AnalyticsTable(
        "Score trend",
        "Points a minute, in timed games that were played to the end.",
        ["Week", "Mean", "Best"],
        [[week.date(), round(mean), round(best)] for week, mean, best in rows],
    )


def participation(history: History) -> AnalyticsTable:
    kinds = history.chatting, history.in_guild_matches, history.in_events
    return AnalyticsTable(
        "Participation",
        "Members each week. Events are tournaments, seasonal levels, and a yes to a game night.",
        ["Week", "Chat", "Guild matches", "Events"],
        [
            [monday, *(len(between(days, monday, 7)) for days in kinds)]
            for monday in history.mondays
        ],
    )


def retention(history: History) -> AnalyticsTable:
    def row(monday: date, cohort: set[int]) -> list[Any]:
        later = [monday + timedelta(weeks=n) for n in range(WEEKS_FOLLOWED)]
        shares = [len(cohort & between(history.active, week, 7)) / len(cohort) for week in later]
        percents = [
            round(100 * share) if week <= history.today else ""
            for week, share in zip(later, shares, strict=True)
        ]
        return [monday, len(cohort), *percents]

    cohorts: dict[date, set[int]] = {}
    for pk, joined in history.arrivals.items():
        cohorts.setdefault(monday_of(joined), set()).add(pk)
    return AnalyticsTable(
        "Retention by joining week",
        "Of all who joined in a week, the percentage who were active in it and in each one after.",
        ["Joined", "Members", *(f"Week {n + 1}" for n in range(WEEKS_FOLLOWED))],
        [row(monday, cohorts[monday]) for monday in history.mondays if monday in cohorts],
        shape="heat",
    )


def drifting(history: History) -> AnalyticsTable:
    last_seen = {pk: day for day in sorted(history.active) for pk in history.active[day]}
    rows = [
        [name, last_seen[pk], away]
        for pk, name in history.members.items()
        if pk in last_seen and (away := (history.today - last_seen[pk]).days) in DRIFTING_DAYS
    ]
    return AnalyticsTable(
        "Drifting away",
        "Members who were last active 14 to 90 days ago.",
        ["Member", "Last active", "Days away"],
        sorted(rows, key=lambda row: (row[2], row[0])),
        shape="table",
    )


def attendance(history: History) -> AnalyticsTable:
    seen, rows = set[int](), []
    for (day, name, _), players in history.arenas.items():
        if day >= history.mondays[0]:
            rows.append(
                [day, name, len(players), sum(players.values()), len(seen & players.keys())]
            )
        seen |= players.keys()
    return AnalyticsTable(
        "Attendance at arenas",
        "Those who played. Guests came from outside, and those who came back had played an earlier "
        "arena. A guest is known again only in the same browser, or after signing up.",
        ["Day", "Arena", "Players", "Guests", "Came back"],
        rows[::-1],
        shape="table",
    )


REPORTS: dict[str, Callable[[History], AnalyticsTable]] = {
    "active": active_members,
    "modes": games_by_mode,
    "scores": score_trend,
    "participation": participation,
    "attendance": attendance,
    "retention": retention,
    "drifting": drifting,
}
