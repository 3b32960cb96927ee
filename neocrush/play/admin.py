from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from crosshoc_site.common.admin import ReadOnly
from neocrush.matches.models import Seat
from neocrush.play.settle import pass_held_result


@admin.register(Seat)
class SeatAdmin(ReadOnly, admin.ModelAdmin[Seat]):
    actions = ["pass_results"]
    exclude = ["board", "stored_fight"]
    list_display = ["name", "game", "score", "legal_moves", "ending", "ends_at", "is_held"]
    list_filter = ["is_held", "ending"]
    list_select_related = ["user", "game"]
    ordering = ["-id"]
    search_fields = ["user__username"]

    def has_pass_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("matches.change_seat")

    @admin.action(description="Pass the held results onto the leaderboards", permissions=["pass"])
    def pass_results(self, request: HttpRequest, queryset: QuerySet[Seat]) -> None:
        passed = sum(pass_held_result(seat) for seat in queryset.filter(is_held=True))
        self.message_user(request, f"Results passed: {passed}.")
