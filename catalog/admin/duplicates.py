from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from catalog.admin import merge
from catalog.admin.sure_duplicates import sure_duplicates
from catalog.models import Game, PossibleDuplicate
from crosshoc_site.foundation.admin.mixins import Titled, Waiting


def _described(game: Game) -> str:
    facts = [game.release_text, *game.studio_names[:2], *map(str, game.platforms.all())]
    address = reverse("admin:catalog_game_change", args=[game.pk])
    return format_html(
        '<a href="{}">{}</a><br>{}', address, game.title, " · ".join(filter(None, facts))
    )


@admin.register(PossibleDuplicate)
class DuplicateAdmin(Titled, admin.ModelAdmin[PossibleDuplicate]):
    waiting = [Waiting("Possible duplicates", is_dismissed=False)]
    list_title = "Games that may be one"
    actions = ["dismiss"]
    list_display = ["one", "the_other", "decide"]
    list_display_links = None
    list_per_page = 50
    ordering = ["game__sort_key", "id"]
    readonly_fields = ["game", "other"]
    search_fields = ["game__title", "other__title"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[PossibleDuplicate]:
        pairs = super().get_queryset(request).filter(is_dismissed=False)
        return pairs.select_related("game", "other").prefetch_related(
            "game__platforms", "other__platforms"
        )

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("sure/", guarded(sure_duplicates), name="catalog_sure_duplicates"),
            path("next/", guarded(merge.next_pair), name="catalog_next_duplicate"),
            *super().get_urls(),
        ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        # "Delete" would read as deleting the games.
        return {n: a for n, a in super().get_actions(request).items() if n != "delete_selected"}

    def one(self, pair: PossibleDuplicate) -> str:
        return _described(pair.game)

    def the_other(self, pair: PossibleDuplicate) -> str:
        return _described(pair.other)

    def decide(self, pair: PossibleDuplicate) -> str:
        address = merge.address(pair.game_id, pair.other_id)
        return format_html('<a class="button" href="{}">Compare and merge</a>', address)

    @admin.action(description="These are different games", permissions=["change"])
    def dismiss(self, request: HttpRequest, pairs: QuerySet[PossibleDuplicate]) -> None:
        self.message_user(request, f"Pairs that stay apart: {pairs.update(is_dismissed=True):,}.")
