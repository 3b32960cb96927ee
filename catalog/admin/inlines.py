from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html

from catalog.covers import picture_of
from catalog.models import Game, GameGenre, Screenshot
from catalog.models.attachments import LAST_POSITION
from catalog.pictures import LARGEST
from crosshoc_site.foundation.files.images import PictureField


def address_field(**options: Any) -> forms.Field:
    return forms.URLField(assume_scheme="https", required=False, **options)


class PositionedForm(forms.ModelForm[Any]):
    position = forms.IntegerField(
        min_value=0, max_value=9999, required=False, help_text="Lowest first; empty for last."
    )

    def clean_position(self) -> int:
        position: int | None = self.cleaned_data["position"]
        return LAST_POSITION if position is None else position


class ReinsertsInlineRows:
    """Lets two rows trade values, which saving them one by one would make clash on the way."""

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        rows = formset.save(commit=False)
        formset.model.objects.filter(pk__in=[r.pk for r in rows + formset.deleted_objects]).delete()
        for row in rows:
            row.save()


class ScreenshotForm(PositionedForm):
    image = PictureField(size=LARGEST, required=False)
    url = address_field(label="Or an address")

    def clean(self) -> None:
        super().clean()
        given = self.cleaned_data.get("image") or self.cleaned_data.get("url")
        if not (given or self.instance.scene or self.errors):
            raise forms.ValidationError("Upload a picture, or give its address.")


class ScreenshotInline(admin.TabularInline[Screenshot, Game]):
    model = Screenshot
    form = ScreenshotForm
    fields = ["preview", "image", "url", "position"]
    readonly_fields = ["preview"]
    extra = 1

    def preview(self, screenshot: Screenshot) -> str:
        if not screenshot.pk:
            return ""
        return format_html('<img src="{}" width="128" alt="">', picture_of(screenshot).small)


class GenreInline(admin.TabularInline[GameGenre, Game]):
    model = GameGenre
    form = PositionedForm
    extra = 1
