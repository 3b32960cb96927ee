"""The thumbnails and filters of the admin's list of games."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from catalog.browse.overview import Overview, current_overview
from catalog.covers import cover_of
from catalog.jinja import render_macro
from catalog.models import Game, Kind
from catalog.models.querying import IS_EDITION


def thumbnail(game: Game, overview: Overview | None = None) -> str:
    return render_macro("cover", cover_of(game, (overview or current_overview()).genres_of(game)))


class ByCondition(admin.SimpleListFilter):
    conditions: dict[str, Q]

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name.capitalize()) for name in self.conditions]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Game]) -> QuerySet[Game]:
        return queryset.filter(self.conditions.get(self.value() or "", Q()))


class Featured(ByCondition):
    title = parameter_name = "featured"
    conditions = {"yes": Q(featured_position__isnull=False), "no": Q(featured_position=None)}


class Grouped(ByCondition):
    title, parameter_name = "grouping", "grouped"
    conditions = {
        "has editions": Q(pk__in=Game.objects.filter(IS_EDITION).values("parent_id")),
        **{kind: IS_EDITION & Q(kind=kind) for kind in Kind.values},
    }


class Lacking(ByCondition):
    title, parameter_name = "what it lacks", "lacks"
    conditions = {
        "genre": Q(genre_keys=","),
        "cover": Q(cover="", cover_url=""),
        "description": Q(description=""),
        "access": Q(access_url="", access_instructions=""),
        "date": Q(released_on=None),
    }


class NamedValues(admin.AllValuesFieldListFilter):
    """Django would offer the empty value as a link with no text."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.lookup_choices = self.lookup_choices.exclude(**{self.field_path: ""})
