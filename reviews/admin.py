from collections.abc import Collection
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator

from catalog.services import lock_game
from crosshoc_site.foundation.admin.edits import EditingAdmin
from crosshoc_site.foundation.admin.mixins import Titled, Waiting
from reviews import services
from reviews.models import QueuedReview, Review


@admin.register(Review)
class ReviewAdmin(EditingAdmin[Review]):
    """Staff can hide, fold or delete a review. Its words and rating stay its author's."""

    actions = ["hide", "fold", "keep"]
    list_display = ["game", "user", "rating", "text", "helpful_count", "is_hidden", "created_at"]
    list_filter = ["is_hidden", "has_spoilers", "rating", "is_sample"]
    list_select_related = ["game", "user"]
    ordering = ["-created_at"]
    search_fields = ["comment", "game__title", "user__username"]
    readonly_fields = ["game", "user", "rating", "comment", "created_at", "edited_at", "reported"]
    fields = [*readonly_fields, "has_spoilers", "is_hidden"]

    def lock_rows(self, keys: Collection[Any]) -> None:
        """The game's lock guards its reviews."""
        for game_id in Review.objects.filter(pk__in=keys).values_list("game", flat=True):
            lock_game(game_id)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    @admin.display(description="review")
    def text(self, review: Review) -> str:
        return Truncator(review.comment).chars(120)

    @admin.display(description="reports")
    def reported(self, review: Review) -> str:
        lines = [(each.user, each, each.note) for each in review.reports.select_related("user")]
        rewritten = (
            "Hidden, and rewritten since." if review.is_hidden and review.is_in_queue else ""
        )
        return format_html(
            "{}{}", rewritten, format_html_join("", "<div>{}: <b>{}</b> {}</div>", lines)
        )

    def save_model(self, request: HttpRequest, obj: Review, form: Any, change: bool) -> None:
        services.moderate(obj, **{name: form.cleaned_data[name] for name in form.changed_data})

    def delete_model(self, request: HttpRequest, obj: Review) -> None:
        services.delete_review(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Review]) -> None:
        for review in queryset:
            services.delete_review(review)

    @admin.action(description="Hide, and leave out of the rating", permissions=["change"])
    def hide(self, request: HttpRequest, reviews: QuerySet[Review]) -> None:
        self._judge(request, reviews, "Hidden", is_hidden=True)

    @admin.action(description="Show, folded as a spoiler", permissions=["change"])
    def fold(self, request: HttpRequest, reviews: QuerySet[Review]) -> None:
        self._judge(request, reviews, "Folded as a spoiler", is_hidden=False, has_spoilers=True)

    @admin.action(description="Show as it is", permissions=["change"])
    def keep(self, request: HttpRequest, reviews: QuerySet[Review]) -> None:
        self._judge(request, reviews, "Shown", is_hidden=False)

    def _judge(
        self, request: HttpRequest, reviews: QuerySet[Review], outcome: str, **verdict: bool
    ) -> None:
        for review in reviews:
            services.moderate(review, **verdict)
            self.log_change(request, review, f"{outcome}.")
        self.message_user(request, f"{outcome}: {len(reviews):,}.")


@admin.register(QueuedReview)
class QueueAdmin(Titled, ReviewAdmin):
    waiting = [Waiting("Reported reviews", is_in_queue=True)]
    list_title = "Reported reviews: tick some, and choose an action"
    list_display = ["game", "user", "rating", "text", "reported"]
    list_filter = ["reports__reason"]
    list_per_page = 25
    ordering = ["id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Review]:
        return super().get_queryset(request).filter(is_in_queue=True)

    @admin.display(description="review")
    def text(self, review: Review) -> str:
        return format_html('<div class="review-text">{}</div>', review.comment)
