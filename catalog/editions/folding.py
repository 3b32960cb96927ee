"""Showing a group once.

A group's card is its parent's. If the parent does not meet a list's filters, the card is that of an
edition that does, so all that a card says is true of the game that it leads to.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from django.db.models import Case, OuterRef, Q, Subquery, When
from django.db.models.functions import Coalesce

from catalog.models import Game, Kind
from catalog.models.querying import IS_EDITION, GameQuerySet
from catalog.search.finder import Search
from catalog.text import search_key

_BEST_STAND_IN = (Case(When(kind=Kind.ADD_ON, then=1), default=0), "-fame", "id")


def one_of_each(games: GameQuerySet, *, within: str = "") -> GameQuerySet:
    """With a column as `within`, one of a group for each value of that column.

    Only an edition's row costs a lookup, so the list can still be read off its order's index.
    """
    rivals = games.filter(**{within: OuterRef(within)}) if within else games
    parent = rivals.filter(pk=OuterRef("parent_id")).values("pk")
    sibling = rivals.filter(parent=OuterRef("parent_id")).order_by(*_BEST_STAND_IN).values("pk")
    return games.filter(Q(parent=None) | Q(pk=Coalesce(Subquery(parent), Subquery(sibling[:1]))))


def folded_search(found: Search, query: str, games: GameQuerySet) -> Search:
    """Ranks and counts one game of each group. An edition that the query names stands for its."""
    matches = games.filter(found.condition)
    editions = matches.filter(IS_EDITION).order_by(*_BEST_STAND_IN)
    rows = list(editions.values_list("pk", "parent_id", "search_key", "parent__search_key"))
    if not rows:
        return found
    parents = matches.filter(pk__among=[row[1] for row in rows]).values_list("pk", flat=True)
    members = [(pk, pk) for pk in parents] + [(pk, parent) for pk, parent, *_ in rows]
    asked = search_key(query)
    named = {parent: pk for pk, parent, own, its in reversed(rows) if own == asked != its}
    cards = {group: pk for pk, group in reversed(members)} | named
    spare = {pk for pk, group in members if cards[group] != pk}
    passed_over = [pk for pk, group in members if group in named and pk in spare]
    ranked = [each for each in found.ranked if each.game.id not in spare]
    # A group that is found by what it is about takes the place of the best of its games.
    card_of = {pk: cards[group] for pk, group in members}
    described = list(dict.fromkeys(card_of.get(pk, pk) for pk in found.described))
    return replace(
        found,
        condition=found.condition & ~Q(pk__among=passed_over) if passed_over else found.condition,
        ranked=ranked,
        described=described,
        unranked=found.total - len(spare) - len(ranked) - len(described),
    )


def first_of_each(games: Iterable[Game], besides: Collection[int]) -> Iterator[Game]:
    """For recommendations. No add-on, no edition beside its parent, and none of `besides`.

    No title comes twice either, as a port or a duplicate that is not grouped would make it.
    """
    games, seen, titles = list(games), set(besides), set[str]()
    present = {game.pk for game in games}
    for game in games:
        is_spare = game.parent_id and (game.kind == Kind.ADD_ON or game.parent_id in present)
        title = search_key(game.title) or game.title
        if not (is_spare or game.group_id in seen or title in titles):
            seen.add(game.group_id)
            titles.add(title)
            yield game
