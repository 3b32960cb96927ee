from django.contrib import admin
from django.http import HttpRequest

from crosshoc_site.foundation.admin.edits import EditingAdmin
from crosshoc_site.foundation.admin.mixins import Waiting
from crosshoc_site.support.models import Feedback, Policy


@admin.register(Feedback)
class FeedbackAdmin(EditingAdmin[Feedback]):
    waiting = [Waiting("Feedback to read", "?is_handled__exact=0", is_handled=False)]
    list_display = ["__str__", "topic", "user", "created_at", "is_handled"]
    list_editable = ["is_handled"]
    list_filter = ["is_handled", "topic"]
    ordering = ["is_handled", "-created_at"]
    list_select_related = ["user"]
    readonly_fields = ["user", "topic", "message", "email", "created_at"]
    search_fields = ["message", "email"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(Policy)
class PolicyAdmin(EditingAdmin[Policy]):
    list_display = ["title", "updated_at"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Policy | None = None) -> bool:
        return False
