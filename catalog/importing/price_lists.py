"""A price is mostly meant for a game that is there, so a row that finds none is reported."""

from collections import defaultdict

from catalog.importing.merging import Group
from catalog.importing.report import ImportReport
from catalog.models import Game
from catalog.text import title_key

TITLES_NAMED = 10


def without_ambiguous(groups: list[Group], report: ImportReport) -> list[Group]:
    """Skips a row whose title fits several games, which would otherwise become one more."""
    unknown = [g for g in groups if not g.game_id and g.rows[0].own_price and not g.years]
    if not (unknown and Game.objects.exists()):
        return groups
    namesakes, keys = defaultdict(list), [title_key(group.rows[0].title) for group in unknown]
    for game in Game.objects.filter(title_key__among=keys, is_sample=False).order_by("id"):
        namesakes[game.title_key].append(str(game))
    fits = {g: namesakes[k] for g, k in zip(unknown, keys, strict=True) if len(namesakes[k]) > 1}
    for row, games in ((row, games) for group, games in fits.items() for row in group.rows):
        report.skip(row.line, f"this fits {' and '.join(games[:5])}; add the year")
    if new := [group.rows[0] for group in unknown if group not in fits]:
        named = ", ".join(
            f"{row.title} ({report.unit.lower()} {row.line})" for row in new[:TITLES_NAMED]
        )
        more = ", …" * (len(new) > TITLES_NAMED)
        report.warnings.append(
            f"These are not in the catalog, and become new games: {named}{more}."
        )
    return [group for group in groups if group not in fits]
