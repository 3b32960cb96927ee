from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html_join

from crosshoc_site.foundation.admin.mixins import ReadOnly, Waiting
from neocrush.solo.models import Level, LevelQuerySet
from neocrush.solo.services import levels


@admin.register(Level)
class LevelAdmin(ReadOnly, admin.ModelAdmin[Level]):
    waiting = [Waiting("Reported levels", "?is_reported__exact=1", is_reported=True)]
    actions = ["hide", "keep"]
    list_display = ["title", "author", "status", "like_count", "plays", "reasons"]
    list_filter = ["is_reported", "status"]
    list_select_related = ["author"]
    fields = ["title", "author", "status", "published_at", "reasons"]
    ordering = ["-id"]
    search_fields = ["title", "author__username"]

    def get_queryset(self, request: HttpRequest) -> LevelQuerySet:
        return Level.objects.prefetch_related("reports__user")

    @admin.display(description="reports")
    def reasons(self, level: Level) -> str:
        lines = [(report.user, report.reason) for report in level.reports.all()]
        return format_html_join("", "<div><b>{}</b>: {}</div>", lines)

    def has_moderate_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("solo.change_level")

    @admin.action(description="Hide", permissions=["moderate"])
    def hide(self, request: HttpRequest, chosen: LevelQuerySet) -> None:
        self.message_user(request, f"Hidden: {levels.moderate(chosen, hide=True)}.")

    @admin.action(description="Allow, and close the reports", permissions=["moderate"])
    def keep(self, request: HttpRequest, chosen: LevelQuerySet) -> None:
        self.message_user(request, f"Allowed: {levels.moderate(chosen, hide=False)}.")
