"""What ties a member to a game, in one query. Mostly nothing does, and its page asks no further."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from catalog.models import Game, Wish
from crosshoc_site.foundation.accounts.authentication import member_or_none
from crosshoc_site.foundation.database import facts

_TIES: dict[str, facts.Fact] = {}


def add(name: str, rows: QuerySet[Any]) -> None:
    """The rows are in terms of `facts.MEMBER`, and of `facts.SUBJECT` for the game."""
    _TIES[name] = lambda: rows.order_by().values("pk")[:1]


def ties_to(game: Game, request: HttpRequest) -> set[str]:
    key, user = f"catalog.ties.{game.pk}", member_or_none(request)
    if user and key not in request.META:
        found = facts.answer(_TIES, user.pk, game.pk)
        request.META[key] = {name for name, row in found.items() if row is not None}
    return set(request.META.get(key, ()))


add("wished", Wish.objects.filter(user=facts.MEMBER, game=facts.SUBJECT))
