import json
from typing import Any

from django.db.models import Aggregate, Func, Lookup, TextField


class Among(Lookup[Any]):
    """Like `in`, for plain strings or integers, but sent as one parameter however many they are."""

    lookup_name = "among"
    prepare_rhs = False

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        column, parameters = self.process_lhs(compiler, connection)
        values = json.dumps(list(self.rhs))
        return f"{column} IN (SELECT value FROM json_each(%s))", [*parameters, values]

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} = ANY(%s)", [*parameters, list(self.rhs)]


class Holds(Lookup[Any]):
    """Like `contains`, for a condition that is to be tested while walking an order's index.

    PostgreSQL often takes a LIKE for very rare, and then reads and sorts the whole table.
    """

    lookup_name = "holds"

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        column, before = self.process_lhs(compiler, connection)
        text, after = self.process_rhs(compiler, connection)
        find = "strpos" if connection.vendor == "postgresql" else "instr"
        return f"{find}({column}, {text}) > 0", [*before, *after]


class Listed(Func):
    """A column as one text, with commas between."""

    function, output_field = "group_concat", TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="string_agg(%(expressions)s::text, ',')")


class Gathered(Listed, Aggregate):
    """The same for each group. One text is read far faster than thousands of rows."""
