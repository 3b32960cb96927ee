"""Counts an import's new, updated and unchanged games for its report, with examples."""

from collections import Counter

from catalog.importing.changes import Change
from catalog.importing.report import Example, ImportReport, Problem
from catalog.models import Game

EXAMPLES_OF_EACH = 12


def _words_for(names: list[str]) -> list[str]:
    dated = ["released_on" if name == "release_precision" else name for name in names]
    fields = map(Game._meta.get_field, dict.fromkeys(dated))
    return [str(getattr(each, "verbose_name", each.name)) for each in fields]


class Tally:
    def __init__(self, report: ImportReport) -> None:
        self._report = report
        self._left_as_edited: Counter[str] = Counter()
        self._taken_as_adult = 0

    def add(self, changes: list[Change]) -> None:
        report = self._report
        for change in changes:
            if change.left_as_edited:
                self._left_as_edited.update(_words_for(change.left_as_edited))
            self._taken_as_adult += "is_adult" in change.fields and not change.rows[0].adult
            if change.is_new:
                report.added += 1
                self._show(change, report.added)
            elif change.changed_fields:
                report.updated += 1
                if "title" in change.fields:
                    renaming = f"its id is that of {change.fields['title']!r}, which is renamed"
                    report.problems.append(Problem(change.rows[0].line, renaming))
                self._show(change, report.updated)
            else:
                report.unchanged += 1

    def _show(self, change: Change, number: int) -> None:
        if number > EXAMPLES_OF_EACH:
            return
        game, first = change.game, change.rows[0]
        example = Example(
            title=game.title,
            released=game.release_text,
            genres=", ".join(first.genres),
            platforms=", ".join(dict.fromkeys(p for row in change.rows for p in row.platforms)),
            score=str(game.imported_score or ""),
            outcome="New"
            if change.is_new
            else f"Gets {', '.join(_words_for(change.changed_fields))}",
        )
        self._report.examples.append(example)

    def finish(self) -> None:
        if self._taken_as_adult:
            self._report.warnings.append(
                f"Games marked adult by their title, tags or age rating: {self._taken_as_adult:,}."
            )
        if self._left_as_edited:
            counts = ", ".join(f"{name} ({n:,})" for name, n in self._left_as_edited.most_common())
            self._report.warnings.append(f"Staff's edits stay where the file differs: {counts}.")
