from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from catalog import sales
from catalog.models import Sale
from crosshoc_site.foundation.admin.edits import EditingAdmin
from crosshoc_site.foundation.admin.mixins import AutocompletingAdmin


class SaleForm(forms.ModelForm[Sale]):
    class Meta:
        widgets = {"genres": forms.CheckboxSelectMultiple}

    def clean(self) -> None:
        super().clean()
        if not any(map(self.cleaned_data.get, ["is_for_all", "games", "genres"])):
            raise forms.ValidationError("Choose some games or genres, or tick Every game.")


@admin.register(Sale)
class SaleAdmin(EditingAdmin[Sale], AutocompletingAdmin[Sale]):
    form = SaleForm
    fields = ["name", "percent", "starts_at", "ends_at", "is_for_all", "games", "genres"]
    autocomplete_fields = ["games"]
    list_display = ["name", "percent", "starts_at", "ends_at", "state"]

    def state(self, sale: Sale) -> str:
        return (
            "Running"
            if sale.is_running
            else "Over"
            if sale.ends_at <= timezone.now()
            else "To come"
        )

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        sales.changed(form.instance)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list the link to every game."""
        return list(map(str, objs)), {"sales": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Sale) -> None:
        self.delete_queryset(request, Sale.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Sale]) -> None:
        queryset.delete()
        sales.reprice_reduced_games()
