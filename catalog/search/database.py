"""The one place where search differs between the databases."""

from collections.abc import Callable
from typing import Any

from django.db.models import BooleanField, F, Func

from catalog.search.readings import Clauses


class HasTerms(Func):
    """True of a game whose stored terms meet the clauses.

    PostgreSQL asks a full-text index, with its own parser and stemmer kept out of it. SQLite
    reads through the column. Both compare the same characters, so both find the same games.
    """

    output_field = BooleanField()

    def __init__(self, clauses: Clauses) -> None:
        super().__init__(F("search_terms"))
        self.clauses = clauses

    def _formula(self, term: Callable[[str], str], both: str, either: str) -> str:
        return both.join(
            f"({either.join(both.join(map(term, terms)) for terms in clause)})"
            for clause in self.clauses
        )

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        column, _ = compiler.compile(self.source_expressions[0])
        formula = self._formula(lambda _: f"instr({column}, %s) > 0", " AND ", " OR ")
        terms = [term for clause in self.clauses for terms in clause for term in terms]
        return f"({formula})", [f" {term}" for term in terms]

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        column, _ = compiler.compile(self.source_expressions[0])
        # Terms hold letters, digits and our own marks, so none needs escaping.
        formula = self._formula(lambda term: f"'{term}':*", " & ", " | ")
        # The left side has to stay as the index game_by_terms spells it.
        return f"array_to_tsvector(string_to_array(ltrim({column}), ' ')) @@ %s::tsquery", [formula]
