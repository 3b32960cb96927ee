from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from crosshoc_site.foundation.accounts import revoking
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.admin.mixins import ReadOnly, Waiting
from neocrush.matches.choices import Status
from neocrush.matches.models import Seat
from neocrush.play.settle import pass_held_result, void


@admin.register(Seat)
class SeatAdmin(ReadOnly, admin.ModelAdmin[Seat]):
    waiting = [
        Waiting(
            "Results held for their pace",
            "?is_held__exact=1&game__status__exact=completed",
            is_held=True,
            game__status=Status.COMPLETED,
        )
    ]
    actions = ["pass_results", "void_games", "ban_players"]
    exclude = ["board", "stored_fight"]
    list_display = [
        "name",
        "game",
        "score",
        "legal_moves",
        "ending",
        "ends_at",
        "is_held",
        "replay",
    ]
    list_filter = ["is_held", "game__status", "game__rated", "ending"]
    list_select_related = ["user", "game"]
    ordering = ["-id"]
    search_fields = ["user__username"]

    @admin.display
    def replay(self, seat: Seat) -> str:
        url = reverse("neocrush:replay", args=[seat.game_id], query={"seat": seat.pk})
        return format_html('<a href="{}">Watch</a>', url) if seat.game.is_over else ""

    def has_pass_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("matches.change_seat")

    @admin.action(description="Pass the held results", permissions=["pass"])
    def pass_results(self, request: HttpRequest, queryset: QuerySet[Seat]) -> None:
        passed = sum(pass_held_result(seat) for seat in queryset.filter(is_held=True))
        self.message_user(request, f"Results passed: {passed}.")

    @admin.action(description="Void their games", permissions=["pass"])
    def void_games(self, request: HttpRequest, queryset: QuerySet[Seat]) -> None:
        voided = sum(void(game_id) for game_id in {seat.game_id for seat in queryset})
        self.message_user(request, f"Games voided: {voided}.")

    @admin.action(description="Void their games, and ban these players", permissions=["pass"])
    def ban_players(self, request: HttpRequest, queryset: QuerySet[Seat]) -> None:
        banned = revoking.ban(User.objects.filter(pk__in=queryset.values("user")))
        self.message_user(request, f"Players banned: {banned}.")
        self.void_games(request, queryset)
