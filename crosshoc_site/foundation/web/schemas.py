"""Base classes and field types for the JSON that the API takes and gives."""

import re
import unicodedata
from datetime import UTC, datetime
from functools import lru_cache
from typing import Annotated, Any, Self

import orjson
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainSerializer
from pydantic.alias_generators import to_camel


# A game in play sends the same few times again and again.
@lru_cache(4096)
def iso_time(moment: datetime | None) -> str | None:
    if moment is None:
        return None
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def storable(text: str) -> str:
    if re.search("[\0\ud800-\udfff]", text):
        raise ValueError("Null characters and lone surrogates are not allowed.")
    return text


def is_blank(text: str) -> bool:
    """True also of text that has characters, none of which shows."""
    return all(unicodedata.category(character)[0] in "CZM" for character in text)


Text = Annotated[str, Field(max_length=1000), AfterValidator(storable)]
Time = Annotated[datetime, PlainSerializer(iso_time, return_type=str)]
MAX_ID = 2**63 - 1


class Input(BaseModel):
    """A body that is sent to us. It is strict: `true` and `"3"` are no numbers."""

    model_config = ConfigDict(alias_generator=to_camel, strict=True)


class Output(BaseModel):
    """A body that we send: snake_case in Python and camelCase on the wire.

    What is sent with every move is a `TypedDict` instead, which takes a fifth of the time.
    """

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        from_attributes=True,
    )

    @classmethod
    def from_object(cls, source: object, /, **given: Any) -> Self:
        """Fields that are not given are copied from the attributes of `source`."""
        return cls(**{n: getattr(source, n) for n in cls.model_fields if n not in given}, **given)

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


def as_text(message: object) -> str:
    """JSON for a socket, of plain values that may have an `Output` among them."""
    return orjson.dumps(message, default=Output.as_json).decode()
