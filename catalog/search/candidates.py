"""The games that a search looks through, and how their best-known matches are fetched."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Count, IntegerField, Q, When, Window

from catalog import text
from catalog.models.games import GameQuerySet
from catalog.search.concordance import Concordance
from catalog.search.database import HasTerms
from catalog.search.names import likeness_key
from catalog.search.ranking import Candidate
from catalog.search.readings import Clauses

# So many of the best-known matches are ranked by fit as well. The rest follow by fame alone.
RANKED = 150
FACTS = "id", "title", "other_names", "credits", "released_on", "fame"


@dataclass(frozen=True)
class Scope:
    games: GameQuerySet
    # Of just those games.
    concordance: Concordance | None = None

    def candidates(self, query: str, clauses: Clauses) -> tuple[list[Candidate], int]:
        """The query's namesakes and the best-known other matches, and the number of all."""
        keys = text.search_key(query), likeness_key(query)
        if self.concordance and self.concordance.covers(clauses):
            ids = self.concordance.matches(clauses, keys)
            return self._with_ids(ids[:RANKED].tolist()), len(ids)
        is_namesake = Q(search_key=keys[0]) | Q(likeness_key=keys[1])
        namesakes_first = Case(When(is_namesake, then=0), default=1, output_field=IntegerField())
        found = self.games.filter(HasTerms(clauses)).order_by(namesakes_first, "-fame", "id")
        rows = list(found.values_list(*FACTS, Window(Count("*")))[:RANKED])
        return list(map(_candidate, rows)), rows[0][-1] if rows else 0

    def _with_ids(self, ids: list[int]) -> list[Candidate]:
        rows = self.games.filter(pk__among=ids).values_list(*FACTS) if ids else ()
        return list(map(_candidate, rows))


def _candidate(row: tuple[Any, ...]) -> Candidate:
    pk, title, other_names, studios, released, fame, *_ = row
    return Candidate(pk, title, other_names, studios, released.year if released else None, fame)
