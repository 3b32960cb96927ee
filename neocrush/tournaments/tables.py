"""The podium, bracket, round and standings that a tournament's page shows, a page at a time."""

from typing import Any

from django.core.paginator import Paginator

from crosshoc_site.foundation.realtime.audience import Audience
from neocrush.pages.excerpts import excerpt
from neocrush.pages.shortcuts import chosen_option
from neocrush.rewards.prizes import PODIUM
from neocrush.tournaments.scoreboard import Scoreboard, Table

ROWS_A_PAGE, GAMES_A_PAGE = 16, 12
LAST_ROUNDS = ["Round of 16", "Quarter-finals", "Semi-finals", "Final"]


def tables_of(scoreboard: Scoreboard, audience: Audience) -> dict[str, Any]:
    tournament, rows = scoreboard.tournament, scoreboard.rows()
    rounds = range(1, (tournament.rounds or 0) + 1) if tournament.round else range(0)
    in_bracket = rounds[-len(LAST_ROUNDS) :] if tournament.is_knockout else range(0)
    listed = [number for number in rounds[: tournament.round] if number not in in_bracket]
    return {
        "tournament": tournament,
        "podium": [row.entrant for row in rows if row.entrant.place in range(1, PODIUM + 1)],
        "bracket": _bracket(scoreboard, in_bracket) if tournament.round in in_bracket else [],
        "round": listed and _round(scoreboard, listed, audience),
        "standings": excerpt(rows, lambda row: row.entrant.user_id, audience, ROWS_A_PAGE),
    }


def _bracket(scoreboard: Scoreboard, rounds: range) -> list[tuple[str, list[Table] | list[None]]]:
    """It is drawn whole, with None for a game to come."""
    return [
        (name, scoreboard.tables(number) or [None] * 2 ** (rounds[-1] - number))
        for name, number in zip(LAST_ROUNDS[-len(rounds) :], rounds, strict=True)
    ]


def _round(scoreboard: Scoreboard, numbers: list[int], audience: Audience) -> dict[str, Any]:
    """The latest, unless the address names another. A reader's own game leads every page of it."""
    number = chosen_option(audience.query, "round", reversed(numbers))
    tables = [table for table in scoreboard.tables(number) if table.players]
    page = Paginator(tables, GAMES_A_PAGE).get_page(audience.query.get("games"))
    elsewhere = tables[: page.start_index() - 1] + tables[page.end_index() :]
    return {"number": number, "numbers": numbers, "page": page, "elsewhere": elsewhere}
