from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from catalog import services, text
from catalog.covers import picture_of
from catalog.models import Developer, Game, GameGenre, Genre, GenreAlias, Platform, Screenshot, Tag
from catalog.models.games import LAST_POSITION
from crosshoc_site.common.images import PictureField

PICTURE_SIZE = (1600, 900)


def _address_field(**options: Any) -> forms.Field:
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
    image = PictureField(size=PICTURE_SIZE, required=False)
    url = _address_field(label="Or an address")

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


class GameForm(forms.ModelForm[Game]):
    cover = PictureField(size=PICTURE_SIZE, required=False)
    cover_url = _address_field(label="Cover address")


@admin.register(Game)
class GameAdmin(ReinsertsInlineRows, admin.ModelAdmin[Game]):
    form = GameForm
    inlines = [GenreInline, ScreenshotInline]
    list_display = ["title", "released_on", "status", "badge", "price", "rating", "is_sample"]
    list_filter = ["status", "genres", "badge", "is_adult", "is_sample"]
    search_fields = ["title"]
    ordering = ["sort_key", "id"]
    autocomplete_fields = ["platforms", "developers", "tags"]
    readonly_fields = ["price", "rating"]
    fieldsets = [
        (None, {"fields": ["title", "tagline", "description", "status", "price", "rating"]}),
        ("Release", {"fields": [("released_on", "release_precision"), "publisher", "developers"]}),
        ("Facts", {"fields": ["platforms", "tags", "players", "age_rating", "is_adult"]}),
        ("Cover", {"fields": ["cover", "cover_url", "scene"]}),
        ("Promotion", {"fields": ["badge", "featured_position"]}),
        ("From elsewhere", {"fields": ["imported_score", "imported_popularity"]}),
    ]

    @admin.display(description="a month", ordering="monthly_price")
    def price(self, game: Game) -> str:
        return f"${game.monthly_price}" if game.pk else "Worked out on saving"

    @admin.display(ordering="rating_tenths")
    def rating(self, game: Game) -> str:
        return str(game.rating or "Unrated")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Game], search_term: str
    ) -> tuple[QuerySet[Game], bool]:
        for word in text.words(search_term):
            queryset = queryset.filter(search_key__contains=word)
        return queryset, False

    def save_model(self, request: HttpRequest, obj: Game, form: Any, change: bool) -> None:
        # Only what was edited, or this would undo a lease or review counted in the meantime.
        columns = {field.name for field in Game._meta.concrete_fields}
        obj.save(update_fields=columns & set(form.changed_data) if change else None)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        lists = {GameGenre: "genres", Screenshot: "screenshots"}
        edited = [lists[formset.model] for formset in formsets if formset.has_changed()]
        services.refresh_game(form.instance.pk, edited_fields=[*form.changed_data, *edited])

    def delete_model(self, request: HttpRequest, obj: Game) -> None:
        self.delete_queryset(request, Game.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Game]) -> None:
        queryset.delete()
        services.catalog_changed()


class AliasInline(admin.TabularInline[GenreAlias, Genre]):
    model = GenreAlias
    extra = 1


@admin.register(Genre)
class GenreAdmin(ReinsertsInlineRows, admin.ModelAdmin[Genre]):
    inlines = [AliasInline]
    list_display = ["name", "price", "hue"]
    list_editable = ["price"]

    def save_model(self, request: HttpRequest, obj: Genre, form: Any, change: bool) -> None:
        obj.save()
        services.genre_changed(obj)

    def delete_model(self, request: HttpRequest, obj: Genre) -> None:
        self.delete_queryset(request, Genre.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Genre]) -> None:
        queryset.delete()
        services.catalog_changed()


admin.site.register([Developer, Platform, Tag], search_fields=["name"])
