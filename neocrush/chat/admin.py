from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from crosshoc_site.foundation.accounts import revoking
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.admin.edits import EditingAdmin
from crosshoc_site.foundation.admin.mixins import AutocompletingAdmin, ReadOnly, Waiting
from neocrush.chat import services
from neocrush.chat.models import Message, Silence


@admin.register(Message)
class MessageAdmin(ReadOnly, admin.ModelAdmin[Message]):
    waiting = [Waiting("Reported chat messages", "?is_reported__exact=1", is_reported=True)]
    actions = ["keep", "hide", "silence", "ban"]
    list_display = ["text", "author", "room", "sent_at", "report_count", "is_hidden"]
    list_filter = ["is_reported", "is_hidden"]
    list_select_related = ["author"]
    ordering = ["-id"]
    search_fields = ["text", "author__username", "=room"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Message]:
        return Message.objects.prefetch_related("reports")

    @admin.display(description="reports")
    def report_count(self, message: Message) -> int:
        return len(message.reports.all())

    def has_moderate_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("chat.change_message")

    @admin.action(description="Allow, and close the reports", permissions=["moderate"])
    def keep(self, request: HttpRequest, chosen: QuerySet[Message]) -> None:
        self.message_user(request, f"Allowed: {services.moderate(chosen, hide=False)}.")

    @admin.action(description="Hide", permissions=["moderate"])
    def hide(self, request: HttpRequest, chosen: QuerySet[Message]) -> None:
        self.message_user(request, f"Hidden: {services.moderate(chosen, hide=True)}.")

    @admin.action(description="Hide, and silence the authors for a day", permissions=["moderate"])
    def silence(self, request: HttpRequest, chosen: QuerySet[Message]) -> None:
        for author_id in {message.author_id for message in chosen}:
            services.silence(author_id)
        self.hide(request, chosen)

    @admin.action(description="Hide, and ban the authors", permissions=["moderate"])
    def ban(self, request: HttpRequest, chosen: QuerySet[Message]) -> None:
        revoking.ban(User.objects.filter(pk__in=chosen.values("author")))
        self.hide(request, chosen)


@admin.register(Silence)
class SilenceAdmin(EditingAdmin[Silence], AutocompletingAdmin[Silence]):
    autocomplete_fields = ["user"]
    list_display = ["user", "until"]
