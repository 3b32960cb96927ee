from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from crosshoc_site.foundation.admin.edits import EditingAdmin
from crosshoc_site.foundation.web.money import CentsField, money
from neocrush.ranked.models import Season


class SeasonForm(forms.ModelForm[Season]):
    champion_credit_cents = CentsField(label="Store credit for each winner", max_cents=100_000)

    def clean_month(self) -> Any:
        return self.cleaned_data["month"].replace(day=1)


@admin.register(Season)
class SeasonAdmin(EditingAdmin[Season]):
    form = SeasonForm
    list_display = ["__str__", "store_credit", "closed_at"]
    ordering = ["-month"]

    def store_credit(self, season: Season) -> str:
        return money(season.champion_credit_cents)

    def get_readonly_fields(self, request: HttpRequest, obj: Season | None = None) -> list[str]:
        may_grant = request.user.has_perm("deck.add_creditentry")
        return (["month"] if obj else []) + ([] if may_grant else ["champion_credit_cents"])

    def has_change_permission(self, request: HttpRequest, obj: Season | None = None) -> bool:
        return super().has_change_permission(request) and not (obj and obj.closed_at)

    def has_delete_permission(self, request: HttpRequest, obj: Season | None = None) -> bool:
        return False
