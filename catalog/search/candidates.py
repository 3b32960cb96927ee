"""Fetching the matches that are worth ranking in Python."""

from typing import Any

from django.db.models import Case, Count, IntegerField, Q, When, Window

from catalog import text
from catalog.models.querying import GameQuerySet
from catalog.search.database import HasTerms
from catalog.search.names import likeness_key
from catalog.search.ranking import Candidate
from catalog.search.readings import Clauses

# So many of the best-known matches are ranked by fit as well. The rest follow by fame alone.
RANKED = 150
COLUMNS = "id", "title", "other_names", "credits", "released_on", "fame"


def candidates_in(games: GameQuerySet, query: str, clauses: Clauses) -> tuple[list[Candidate], int]:
    """Games whose title is the query, then the best-known other matches; and the number of all."""
    is_namesake = Q(search_key=text.search_key(query)) | Q(likeness_key=likeness_key(query))
    namesakes_first = Case(When(is_namesake, then=0), default=1, output_field=IntegerField())
    found = games.filter(HasTerms(clauses)).order_by(namesakes_first, "-fame", "id")
    rows = list(found.values_list(*COLUMNS, Window(Count("*")))[:RANKED])
    return list(map(_candidate, rows)), rows[0][-1] if rows else 0


def _candidate(row: tuple[Any, ...]) -> Candidate:
    pk, title, other_names, studios, released, fame, _ = row
    return Candidate(pk, title, other_names, studios, released.year if released else None, fame)
