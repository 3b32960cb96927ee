"""Archives stored games that the file now shows to be DLC, soundtracks or the like."""

from catalog.importing.merging import Group
from catalog.importing.report import ImportReport, Problem
from catalog.importing.rows import Row
from catalog.models import ImportedRow, Status
from catalog.text import title_key


def to_archive(extras: list[Row], games: list[Group], report: ImportReport) -> list[Group]:
    """Return those that this source has put on offer. The other rows are skipped."""
    listed = ImportedRow.objects.filter(
        pk__among=[row.fingerprint(report.source) for row in extras],
        game__imported_from=report.source,
        game__status=Status.PUBLISHED,
    ).select_related("game")
    known = {each.pk: each.game for each in listed}
    taken, found = {group.game_id for group in games}, []
    for row in extras:
        game, fact = known.get(row.fingerprint(report.source)), f"{row.title!r} is {row.kind}"
        # Under another title, staff have merged it into its game.
        is_it = game and game.title_key == title_key(row.title) and game.pk not in taken
        if game and is_it and "status" not in game.edited_fields:
            report.problems.append(Problem(row.line, f"{fact}, and is archived"))
            found.append(Group(game.pk, [row]))
            taken.add(game.pk)
        else:
            report.skip(row.line, f"{fact}, and no game of its own")
    return found
