"""The exceptions that a service raises when it will not do something, such as `NotAllowed`.

Each has a message fit to show. Pages show it, and the API and sockets send it with a code.
"""

from typing import Any, Self, TypeVar

from django.db.models import Model, QuerySet

M = TypeVar("M", bound=Model)


class Refusal(Exception):
    status = 500
    code = "server_error"

    def __init__(
        self,
        message: str,
        *,
        code: str = "",
        fields: dict[str, list[str]] | None = None,
        retry_after: int = 0,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code
        self.fields = fields or {}
        self.headers = {"Retry-After": str(retry_after)} if retry_after else {}

    def as_json(self) -> dict[str, Any]:
        body = {"code": self.code, "message": self.message}
        return body | {"fields": self.fields} if self.fields else dict(body)

    def as_message(self) -> dict[str, Any]:
        """As a socket sends it."""
        return {"type": "error", "code": self.code, "message": self.message}


class NotSignedIn(Refusal):
    status = 401
    code = "not_signed_in"


class NotAllowed(Refusal):
    status = 403
    code = "not_allowed"


class NotFound(Refusal):
    status = 404
    code = "not_found"


class WrongMethod(Refusal):
    status = 405
    code = "wrong_method"


class WrongState(Refusal):
    status = 409
    code = "wrong_state"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class AddressTooLong(TooLarge):
    status = 414


class BadInput(Refusal):
    status = 422
    code = "bad_input"

    @classmethod
    def in_fields(cls, fields: dict[str, list[str]]) -> Self:
        summary = "; ".join(f"{name}: {problems[0]}" for name, problems in fields.items())
        return cls(summary, fields=fields)

    @classmethod
    def in_field(cls, name: str, problem: str) -> Self:
        return cls(problem, fields={name: [problem]})


class TooMany(Refusal):
    status = 429
    code = "too_many"


class Unavailable(Refusal):
    status = 503
    code = "unavailable"


def number_too_large(error: OverflowError) -> Refusal | None:
    """PostgreSQL finds no row for an id of forty digits, but SQLite raises on being sent one."""
    return BadInput("That number is too large.") if "SQLite INTEGER" in str(error) else None


def get_or_refuse(rows: QuerySet[M], pk: object, what: str) -> M:
    """Like `get_object_or_404`, for a service. `what` completes "There is no such …"."""
    if row := rows.filter(pk=pk).first():
        return row
    raise NotFound(f"There is no such {what}.")
