from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from catalog.services import catalog_changed
from crosshoc_site.foundation.admin.edits import EditingAdmin
from crosshoc_site.foundation.files.deleting import delete_on_commit
from crosshoc_site.foundation.files.images import PictureField
from crosshoc_site.foundation.shop.models import Shop
from crosshoc_site.foundation.web.forms import NameField
from crosshoc_site.support.models import Policy


@admin.register(Policy)
class PolicyAdmin(EditingAdmin[Policy]):
    list_display = ["title", "updated_at"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Policy | None = None) -> bool:
        return False


class ShopForm(forms.ModelForm[Shop]):
    logo = PictureField(size=(256, 256), required=False, help_text="A square one fits best.")

    class Meta:
        field_classes = {"name": NameField}
        widgets = {"accent": forms.ColorInput, "legal_address": forms.Textarea({"rows": 4})}


@admin.register(Shop)
class ShopAdmin(EditingAdmin[Shop]):
    """It is here, and not beside its model, since it has to tell the catalog's caches."""

    form = ShopForm
    list_display = ["name", "legal_address"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Shop | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Shop, form: Any, change: bool) -> None:
        if "logo" in form.changed_data and (old := Shop.read().logo.name):
            delete_on_commit(old)
        obj.save()
        catalog_changed()
