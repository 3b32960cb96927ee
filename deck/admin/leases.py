from typing import Any, ClassVar
from uuid import uuid4

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.defaultfilters import date
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from crosshoc_site.foundation.admin.mixins import ReadOnly, admin_page
from crosshoc_site.foundation.web.forms import posted, refusals_shown_on
from deck import added_days
from deck.admin.shared import back_or, csv_export, customer, link_to
from deck.models import Hold, Lease


class AddDaysForm(forms.Form):
    days = forms.IntegerField(min_value=1, max_value=365, help_text="They cannot be taken back.")
    note = forms.CharField(max_length=200, required=False, help_text="The member is mailed this.")
    # Made with the form, so that sending the form twice adds them once.
    key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)


@admin.register(Lease)
class LeaseAdmin(ReadOnly, admin.ModelAdmin[Lease]):
    actions = [
        csv_export(
            {"lease": "pk", "member": "user.username", "game": "line.title", "status": "status"}
            | {"copies": "line.copies", "starts": "starts_at", "ends": "ends_at"}
            | {"price": "line.total_cents", "payment": "payment.reference"}
            | {"real money": "line.order.is_live", "added days": "added_days"}
        )
    ]
    readonly_fields: ClassVar[Any] = [
        customer("user"),
        "game",
        "status",
        "starts_at",
        "ends_at",
        "usable_until",
        "added_days",
        "order",
        "more_days",
    ]
    list_display = ["line", customer("user"), "status", "starts_at", "ends_at", "order"]
    list_filter = ["is_suspended", "is_revoked", "line__order__renewal"]
    list_select_related = ["user", "line__order", "payment"]
    search_fields = ["user__username", "line__title"]

    def get_fields(self, request: HttpRequest, obj: Lease | None = None) -> Any:
        may_add = request.user.has_perm("deck.change_lease")
        return [field for field in self.readonly_fields if may_add or field != "more_days"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.add_days_page)
        return [path("<int:lease_id>/add-days/", view, name="deck_add_days"), *super().get_urls()]

    def order(self, lease: Lease) -> str:
        return link_to(lease.line.order)

    def more_days(self, lease: Lease) -> str:
        address = reverse("admin:deck_add_days", args=[lease.pk])
        button = format_html('<a class="button" href="{}">Add days…</a>', address)
        return added_days.obstacle_for(lease) or button

    def add_days_page(self, request: HttpRequest, lease_id: int) -> HttpResponse:
        if not request.user.has_perm("deck.change_lease"):
            raise PermissionDenied
        lease, form = get_object_or_404(Lease, pk=lease_id), AddDaysForm(posted(request))
        if form.is_valid():
            with refusals_shown_on(form), transaction.atomic():
                if added_days.add(lease, **form.cleaned_data):
                    self.log_change(request, lease, f"Added days: {form.cleaned_data['days']}.")
                end = date(lease.ends_at, "j M Y")
                self.message_user(request, f"{lease.line} now ends on {end}. The member is told.")
                return back_or(request, "admin:deck_lease_change", lease.pk)
        later = lease.user.leases.standing().filter(game=lease.game_id, ends_at__gt=lease.ends_at)
        context = {
            "title": f"Add days to {lease.line}",
            "lease": lease,
            "form": form,
            "obstacle": added_days.obstacle_for(lease),
            "later": later.select_related("line").order_by("starts_at"),
            "queue_length": Hold.objects.filter(offer=lease.line.offer, ready_until=None).count(),
        }
        return admin_page(request, "admin/deck/add_days.html", Lease, context)
