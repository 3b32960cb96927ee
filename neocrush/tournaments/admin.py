from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from crosshoc_site.foundation.admin.mixins import ReadOnly
from neocrush.tournaments.models import Tournament


@admin.register(Tournament)
class TournamentAdmin(ReadOnly, admin.ModelAdmin[Tournament]):
    """Tournaments are made and run on their own pages, which club organisers use too."""

    list_display = ["name", "format", "status", "starts_at", "prize_cents", "is_rewarded"]
    list_filter = ["status", "format"]
    ordering = ["-created_at"]

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.has_perm("tournaments.add_tournament")

    def add_view(self, request: HttpRequest, *arguments: object, **options: object) -> HttpResponse:
        return redirect("neocrush:new_tournament")
