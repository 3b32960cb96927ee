"""The staff's list of conversations, and the page on which they answer one."""

from typing import Any, cast

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.admin.mixins import ReadOnly, Titled, Waiting, admin_page
from crosshoc_site.foundation.web.forms import posted, refusals_shown_on
from crosshoc_site.support import threads
from crosshoc_site.support.admin.rights import (
    may_see,
    may_see_customers,
    may_see_threads,
    threads_for,
)
from crosshoc_site.support.forms import message_field
from crosshoc_site.support.models import Thread
from deck.admin.units import Showing
from deck.models import Lease, Order

# What staff are told, and the history keeps.
DEEDS = {"send": "Answered.", "close": "Closed.", "decline": "Declined the refund."}
UNDECIDED = Q(refund_request__isnull=False, refund_request__closed_at=None)
# An answer that decides nothing must not let a refund be forgotten.
DUE = Q(state=Thread.State.WAITING) | UNDECIDED
LEASES_SHOWN = 10


class AnswerForm(forms.Form):
    text = message_field(label="Your answer", required=False)
    deed = forms.ChoiceField(choices=DEEDS.items())
    latest = forms.IntegerField()


class About(Showing):
    title, parameter_name = "kind", "kind"

    def conditions(self) -> dict[str, tuple[str, Q]]:
        return {
            "due": ("To answer or decide", DUE),
            "undecided": ("Refunds to decide", UNDECIDED),
            "order": ("About an order", Q(order__isnull=False)),
            "feedback": ("Feedback", Q(order=None)),
        }


@admin.register(Thread)
class ThreadAdmin(Titled, ReadOnly, admin.ModelAdmin[Thread]):
    waiting = [Waiting("Conversations to answer", "?kind=due", pk__in=Thread.objects.filter(DUE))]
    actions = ["close"]
    view_on_site = False
    list_title = "Conversations"
    list_display = ["subject", "sender", "status", "updated_at"]
    list_filter = ["state", About, "topic"]
    list_select_related = ["user", "refund_request"]
    ordering = ["-state", "-updated_at", "-id"]
    search_fields = ["subject", "messages__text", "email", "user__username"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Thread]:
        return threads_for(request).order_by(*self.ordering)

    def has_view_permission(self, request: HttpRequest, obj: Thread | None = None) -> bool:
        return may_see_threads(request)

    def has_answer_permission(self, request: HttpRequest) -> bool:
        kinds = ("change_thread", "change_order_thread")
        return any(request.user.has_perm(f"support.{kind}") for kind in kinds)

    def has_delete_permission(self, request: HttpRequest, obj: Thread | None = None) -> bool:
        """For spam. What was said about an order stays with the order."""
        return request.user.has_perm("support.delete_thread") and not (obj and obj.order_id)

    @admin.display(description="from")
    def sender(self, thread: Thread) -> str:
        return str(thread.user or thread.email or "A visitor")

    @admin.display(description="state", ordering="state")
    def status(self, thread: Thread) -> str:
        words = thread.get_state_display() + (", refund to decide" if thread.open_request else "")
        is_due = thread.state == Thread.State.WAITING or thread.open_request
        return format_html("<b>{}</b>", words) if is_due else words

    @admin.action(description="Close without an answer", permissions=["answer"])
    def close(self, request: HttpRequest, chosen: QuerySet[Thread]) -> None:
        closed = 0
        for thread in chosen.exclude(state=Thread.State.CLOSED):
            if thread.open_request or not request.user.has_perm(thread.permission_to_answer):
                self.message_user(request, f"“{thread}” stays open. Open it to see why.", "warning")
                continue
            threads.close(thread)
            self.log_change(request, thread, DEEDS["close"])
            closed += 1
        self.message_user(request, f"Closed: {closed:,}.")

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if not (thread := self.get_object(request, object_id)):
            raise Http404 if self.has_view_permission(request) else PermissionDenied
        may_answer, form = (
            request.user.has_perm(thread.permission_to_answer),
            AnswerForm(posted(request)),
        )
        if form.is_bound and not may_answer:
            raise PermissionDenied
        if form.is_valid():
            with refusals_shown_on(form), transaction.atomic():
                threads.answer(thread, by=cast(User, request.user), **form.cleaned_data)
                self.log_change(request, thread, done := DEEDS[form.cleaned_data["deed"]])
                self.message_user(request, f"“{thread}”: {done}")
                return redirect("admin:support_thread_changelist")
        context = {"form": form, "may_answer": may_answer} | _context_for(request, thread)
        return admin_page(request, "admin/support/thread.html", Thread, context)


def _context_for(request: HttpRequest, thread: Thread) -> dict[str, Any]:
    return {
        "title": thread.subject,
        "thread": thread,
        "said": list(thread.messages.select_related("by")),
        "may_see_customer": may_see_customers(request),
        "may_see_order": may_see(request, Order),
        "payment": thread.payment,
        "leases": _leases_of(thread) if may_see(request, Lease) else [],
    }


def _leases_of(thread: Thread) -> QuerySet[Lease]:
    leases = Lease.objects.filter(line__order=thread.order_id).select_related("line__order")
    if lines := thread.lines.all():
        leases = leases.filter(line__in=lines)
    return leases.order_by("-ends_at")[:LEASES_SHOWN]
