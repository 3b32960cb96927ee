"""The few things that every page has to ask the database, asked in one query.

Its SQL is built once, since the ORM takes longer to build it than the database to answer it.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.db import connection, models
from django.db.models import Expression, QuerySet
from django.http import HttpRequest
from django.utils import timezone

Fact = Callable[[], QuerySet[Any, Any]]

FOR_ANYONE: dict[str, Fact] = {}
FOR_MEMBERS: dict[str, Fact] = {}
"""Features join these in `ready()`. A fact is one value, in terms of `MEMBER` and `NOW`."""

_KEY = "crosshoc.facts"


class _Blank(Expression):
    def __init__(self, name: str, output_field: "models.Field[Any, Any]") -> None:
        super().__init__(output_field)
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


MEMBER: Any = _Blank("member", models.BigIntegerField())
SUBJECT: Any = _Blank("subject", models.BigIntegerField())
NOW: Any = _Blank("now", models.DateTimeField())


@cache
def _statement(*facts: Fact) -> tuple[str, list[Any]]:
    parts = [fact().query.sql_with_params() for fact in facts]
    sql = "SELECT " + ", ".join(f"({part})" for part, _ in parts)
    return sql, [each for _, parameters in parts for each in parameters]


def answer(
    facts: dict[str, Fact], member_id: int | None, subject_id: int | None = None
) -> dict[str, Any]:
    """The values are as the database gives them."""
    sql, parameters = _statement(*facts.values())
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    blanks = {"member": member_id, "subject": subject_id, "now": now}
    with connection.cursor() as cursor:
        cursor.execute(sql, [blanks[p.name] if isinstance(p, _Blank) else p for p in parameters])
        return dict(zip(facts, cursor.fetchone(), strict=True))


def ask(member_id: int | None = None) -> dict[str, Any]:
    return answer(FOR_ANYONE if member_id is None else FOR_ANYONE | FOR_MEMBERS, member_id)


def facts_for(request: HttpRequest) -> dict[str, Any]:
    if _KEY not in request.META:
        user = getattr(request, "user", None)
        request.META[_KEY] = ask(user.pk if user else None)
    facts: dict[str, Any] = request.META[_KEY]
    return facts


def forget(request: HttpRequest) -> None:
    request.META.pop(_KEY, None)
