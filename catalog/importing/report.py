from dataclasses import dataclass, field


class Refused(Exception):
    """The file cannot be imported, and nothing has been changed."""


class BadCell(ValueError):
    """One value cannot be read, which leaves its field unknown."""


@dataclass(frozen=True, order=True)
class Problem:
    line: int
    reason: str


@dataclass
class Report:
    notes: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    rows: int = 0
    skipped: int = 0
    added: int = 0
    updated: int = 0
    unchanged: int = 0

    @property
    def merged(self) -> int:
        """Rows that turned out to be the same game as another row."""
        return self.rows - self.skipped - self.added - self.updated - self.unchanged

    def skip(self, line: int, reason: str) -> None:
        self.skipped += 1
        self.problems.append(Problem(line, f"{reason}; the row is skipped"))
