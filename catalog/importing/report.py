from dataclasses import dataclass, field
from typing import Any, Self


class Refused(Exception):
    """The file cannot be imported, and nothing has been changed."""

    def __init__(self, reason: str, *, flags: str = "") -> None:
        """`flags` is advice for the command line. In the admin, a form offers the same."""
        super().__init__(f"{reason} {flags}".strip())
        self.reason = reason


class Interrupted(Exception):
    """Some of the file is imported, and running it again will do the rest."""


class BadCell(ValueError):
    """One value cannot be read, which leaves its field unknown."""


@dataclass(frozen=True, order=True)
class Problem:
    line: int
    reason: str


@dataclass(frozen=True)
class Example:
    title: str
    released: str
    genres: str
    platforms: str
    score: str
    outcome: str


@dataclass
class ImportReport:
    # What a problem's number counts.
    unit: str = "Line"
    source: str = ""
    sheets: list[str] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    # Each field's columns, and each column's first value.
    columns: dict[str, list[str]] = field(default_factory=dict)
    samples: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    rows: int = 0
    skipped: int = 0
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    possible_duplicates: int = 0

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        problems = [Problem(**each) for each in stored.get("problems", [])]
        examples = [Example(**each) for each in stored.get("examples", [])]
        return cls(**stored | {"problems": problems, "examples": examples})

    @property
    def merged(self) -> int:
        """Rows that turned out to be the same game as another row."""
        return self.rows - self.skipped - self.added - self.updated - self.unchanged

    @property
    def read_as(self) -> dict[str, str]:
        """The field of each column that is used."""
        return {name: each for each, names in self.columns.items() for name in names}

    def skip(self, line: int, reason: str) -> None:
        self.skipped += 1
        self.problems.append(Problem(line, f"{reason}; the row is skipped"))
