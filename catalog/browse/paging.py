"""Fetching one page of an ordered list, by its position or by the game before it."""

from catalog.models import Game
from catalog.models.querying import GameQuerySet

# Up to here, a plain OFFSET is quick enough.
NEAR_THE_START = 240


def at(games: GameQuerySet, start: int, size: int) -> list[Game]:
    """For a far page, the OFFSET runs over ids alone, which the order's index can supply."""
    if start < NEAR_THE_START:
        return list(games[start : start + size])
    page = Game.objects.filter(pk__in=games.values("pk")[start : start + size])
    return list(page.order_by(*games.query.order_by).for_cards())


def after(games: GameQuerySet, game_id: int, size: int) -> list[Game]:
    """The games that follow `game_id` in the order, or none if that game is gone.

    By rating, for example, one query finds those with its rating and a later id, and a second
    those with a lower rating. Each reads one stretch of the index.
    """
    order = [str(key) for key in games.query.order_by]
    columns, found = [key.lstrip("-") for key in order], list[Game]()
    if not (last := Game.objects.filter(pk=game_id).values(*columns).first()):
        return []
    for place in reversed(range(len(order))):
        alike = {column: last[column] for column in columns[:place]}
        beyond = f"{columns[place]}__{'lt' if order[place].startswith('-') else 'gt'}"
        found += games.filter(**alike, **{beyond: last[columns[place]]})[: size - len(found)]
        if len(found) == size:
            break
    return found


def with_ids(ids: list[int]) -> list[Game]:
    return with_each([ids])[0]


def with_each(lists: list[list[int]]) -> list[list[Game]]:
    """The games for several lists of ids, in one query."""
    wanted = Game.objects.filter(pk__among=[pk for ids in lists for pk in ids])
    games = {game.pk: game for game in wanted.for_cards()}
    return [[games[pk] for pk in ids if pk in games] for ids in lists]
