from contextlib import nullcontext
from datetime import date
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from catalog import curating, pricing, services
from catalog.admin.inlines import ReinsertsInlineRows
from catalog.models import Developer, Game, Genre, GenreAlias, Label, Platform, Tag
from catalog.models.labels import MAX_LABEL_LENGTH
from catalog.text import slug_of
from crosshoc_site.foundation.admin.edits import EditingAdmin
from crosshoc_site.foundation.web.money import money


class AliasInline(admin.TabularInline[GenreAlias, Genre]):
    model = GenreAlias
    extra = 1


@admin.register(Genre)
class GenreAdmin(ReinsertsInlineRows, EditingAdmin[Genre]):
    inlines = [AliasInline]
    list_display = ["name", "price", "monthly", "hue"]
    list_editable = ["price"]

    @admin.display(description="a month, from older to recent games")
    def monthly(self, genre: Genre) -> str:
        today = timezone.localdate()
        least = pricing.monthly_price([genre.price], date.min, 1, today)
        most = pricing.monthly_price([genre.price], today, 2, today)
        return f"{money(100 * least)} to {money(100 * most)}"

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        with services.editing_genres() if request.method == "POST" else nullcontext():
            return super().changeform_view(request, *args, **kwargs)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        with services.editing_genres() if request.method == "POST" else nullcontext():
            return super().changelist_view(request, extra_context)

    def delete_model(self, request: HttpRequest, obj: Genre) -> None:
        self.delete_queryset(request, Genre.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Genre]) -> None:
        queryset.delete()
        services.catalog_changed()


@admin.register(Developer, Tag)
class LabelAdmin(EditingAdmin[Label]):
    """Games keep a copy of their labels, which has to follow each change here."""

    list_display = ["name", "number_of_games"]
    actions = ["merge"]
    ordering = ["slug"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Label]:
        return (
            super()
            .get_queryset(request)
            .filter(Q(merged_into=None))
            .annotate(game_count=Count("games"))
        )

    @admin.display(ordering="game_count")
    def number_of_games(self, label: Any) -> str:
        return f"{label.game_count:,}"

    @admin.action(description="Merge, under the name that most games have", permissions=["delete"])
    def merge(self, request: HttpRequest, labels: QuerySet[Any]) -> None:
        kept, *others = labels.order_by("-game_count", "id")
        if not others:
            self.message_user(request, "Tick two or more to merge.", "error")
            return
        curating.merge_labels(kept, others)
        outcome = f"{', '.join(map(str, others))} now means {kept}, in links and imports too."
        self.log_change(request, kept, outcome)
        self.message_user(request, outcome)

    def _game_ids(self, labels: list[Label]) -> list[int]:
        games = Game.objects.filter(**{f"{self.opts.model_name}s__in": labels})
        return list(games.values_list("pk", flat=True).distinct())

    def save_model(self, request: HttpRequest, obj: Label, form: Any, change: bool) -> None:
        obj.save()
        curating.labels_changed(self._game_ids([obj]))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list the link to every game, and ask for the right to delete each."""
        counts = {str(self.opts.verbose_name_plural): len(objs)}
        return [f"{label}, of {label.game_count:,} games" for label in objs], counts, set(), []

    def delete_model(self, request: HttpRequest, obj: Label) -> None:
        self.delete_queryset(request, self.get_queryset(request).filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Label]) -> None:
        game_ids = self._game_ids(list(queryset))
        queryset.delete()
        curating.labels_changed(game_ids)


class PlatformForm(forms.ModelForm[Platform]):
    aliases = forms.CharField(
        required=False,
        max_length=4000,
        widget=forms.Textarea({"rows": 6}),
        help_text="One a line. Links, searches and imported files can use these too.",
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.instance.pk:
            self.initial["aliases"] = "\n".join(map(str, self.instance.other_spellings.all()))

    def clean_aliases(self) -> dict[str, str]:
        lines = self.cleaned_data["aliases"].splitlines()
        names = {slug_of(line): line.strip()[:MAX_LABEL_LENGTH] for line in lines}
        for own in ("", self.instance.slug or slug_of(self.cleaned_data.get("name", ""))):
            names.pop(own, None)
        taken = Platform.objects.filter(slug__in=names).exclude(merged_into=self.instance.pk or 0)
        if other := taken.first():
            meant = other.merged_into or other
            raise forms.ValidationError(
                f"“{other}” means {meant} already. To join two platforms, tick both in the list."
            )
        return names


@admin.register(Platform)
class PlatformAdmin(LabelAdmin):
    form = PlatformForm  # type: ignore[assignment]
    list_display = [*LabelAdmin.list_display, "also_called"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Label]:
        platforms: QuerySet[Any] = super().get_queryset(request)
        return platforms.prefetch_related("other_spellings")

    def also_called(self, platform: Platform) -> str:
        return ", ".join(map(str, platform.other_spellings.all()))

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.save()
        # Its slug stays as it was, so a new name has to be an alias to work in links.
        names = {slug_of(obj.name): obj.name} | form.cleaned_data["aliases"]
        obj.other_spellings.exclude(slug__in=names).delete()
        aliases = [Platform(slug=slug, name=name, merged_into=obj) for slug, name in names.items()]
        Platform.objects.bulk_create(aliases, ignore_conflicts=True)
        super().save_model(request, obj, form, change)
