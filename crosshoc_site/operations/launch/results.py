from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class State(StrEnum):
    """From best to worst."""

    PASSED = "Passed"
    UNKNOWN = "Could not tell"
    FAILED = "Failed"


class Link(NamedTuple):
    label: str
    url: str


@dataclass(frozen=True)
class Result:
    """Plain text, in which a setting or a command stands between backticks."""

    state: State
    finding: str
    mend: str = ""
    link: Link | None = None


def passed(finding: str) -> Result:
    return Result(State.PASSED, finding)


def failed(finding: str, mend: str, link: Link | None = None) -> Result:
    return Result(State.FAILED, finding, mend, link)


def unknown(finding: str, mend: str, link: Link | None = None) -> Result:
    return Result(State.UNKNOWN, finding, mend, link)
