from django.contrib import admin
from django.http import HttpRequest

from crosshoc_site.foundation.admin.edits import EditingAdmin
from neocrush.clubs.models import Club


@admin.register(Club)
class ClubAdmin(EditingAdmin[Club]):
    """Staff who may change a club have its owner's rights on its own pages."""

    fields = ["name", "description", "is_open"]
    list_display = ["name", "is_open", "created_at"]
    search_fields = ["name"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Club | None = None) -> bool:
        return False
