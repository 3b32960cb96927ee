"""What can be done to the games ticked in the admin's list."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.models import DELETION
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.utils.text import capfirst

from catalog import curating
from catalog.admin import editions, history, merge
from catalog.admin.price import price_field
from catalog.editions.grouping import ALONE
from catalog.exporting import export_games
from catalog.models import Badge, Game, Genre, Provider, Status
from catalog.models.querying import IS_EDITION, GameQuerySet
from catalog.providers import jobs, queueing
from crosshoc_site.foundation.admin.mixins import admin_page
from crosshoc_site.foundation.files.spreadsheets import download

AS_IT_IS = [("", "As it is")]
GAMES_NAMED = 20


class EditForm(forms.Form):
    status = forms.ChoiceField(choices=AS_IT_IS + Status.choices, required=False)
    badge = forms.ChoiceField(
        choices=[*AS_IT_IS, ("none", "No badge"), *Badge.choices], required=False
    )
    adult = forms.ChoiceField(choices=[*AS_IT_IS, ("yes", "Yes"), ("no", "No")], required=False)
    add_genre = forms.ModelChoiceField(Genre.objects, required=False, empty_label="None")
    remove_genre = forms.ModelChoiceField(Genre.objects, required=False, empty_label="None")
    own_price = price_field(label="Own monthly price")
    use_formula = forms.BooleanField(label="Back to the formula's price", required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("own_price") and self.cleaned_data["use_formula"]:
            raise forms.ValidationError("Give a price, or go back to the formula, but not both.")
        if not self.has_changed():
            raise forms.ValidationError("Choose something to change.")

    @property
    def values(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        return {
            name: value
            for name, is_chosen, value in [
                ("status", chosen["status"], chosen["status"]),
                ("badge", chosen["badge"], chosen["badge"].removeprefix("none")),
                ("is_adult", chosen["adult"], chosen["adult"] == "yes"),
                ("own_price", chosen["own_price"] or chosen["use_formula"], chosen["own_price"]),
            ]
            if is_chosen
        }


class FillForm(forms.Form):
    providers = forms.ModelMultipleChoiceField(
        Provider.objects.filter(is_on=True),
        initial=lambda: list(Provider.objects.filter(is_on=True)),
        widget=forms.CheckboxSelectMultiple,
        help_text="Only gaps are filled. A game that gets its first genre or date may change in "
        "price, unless it has its own.",
    )


def _counted(count: int) -> str:
    return f"{count:,} game{pluralize(count)}"


def _apply(
    request: HttpRequest, games: GameQuerySet, summary: str, values: dict[str, Any], **genres: Any
) -> None:
    edited = list(games.only("title", "released_on"))
    held = curating.on_record(games).count() if values.get("status") == Status.DRAFT else 0
    curating.edit_games([game.pk for game in edited], values, **genres)
    history.log(request, edited, summary)
    messages.success(request, f"{_counted(len(edited))} changed. {summary}")
    if held:
        messages.warning(request, f"Archived, because members have ordered them: {_counted(held)}.")


def _setting_status(status: Status, description: str) -> Callable[..., None]:
    @admin.action(description=description, permissions=["change"])
    def set_status(model_admin: Any, request: HttpRequest, games: GameQuerySet) -> None:
        _apply(request, games, f"Status: {status.label}.", {"status": status.value})

    set_status.__name__ = f"make_{status.value}"
    return set_status


def _asking_first(request: HttpRequest, games: GameQuerySet, **context: Any) -> HttpResponse:
    """The page posts the selection back as it came, so "all 20,000" stays one field."""
    selection = [
        (name, value)
        for name in ("action", "select_across", ACTION_CHECKBOX_NAME)
        for value in request.POST.getlist(name)[: None if name == ACTION_CHECKBOX_NAME else 1]
    ]
    context |= {"selection": selection, "games": games[:GAMES_NAMED], "count": games.count()}
    return admin_page(request, "admin/catalog/game/selection.html", Game, context)


@admin.action(
    description="Change price, status, badge, adult mark or genres…", permissions=["change"]
)
def edit(model_admin: Any, request: HttpRequest, games: GameQuerySet) -> HttpResponse | None:
    form = EditForm(request.POST if "confirmed" in request.POST else None)
    if not form.is_valid():
        return _asking_first(request, games, title="Change games", form=form, button="Change them")
    chosen = form.cleaned_data
    summary = " ".join(
        f"{capfirst(form[name].label)}: {chosen[name]}." for name in form.changed_data
    )
    genres = {name: chosen[name] for name in ("add_genre", "remove_genre")}
    _apply(request, games, summary, form.values, **genres)
    return None


@admin.action(description="Delete…", permissions=["delete"])
def delete_selected(
    model_admin: Any, request: HttpRequest, games: GameQuerySet
) -> HttpResponse | None:
    if "confirmed" not in request.POST:
        held = curating.undeletable(games).count()
        return _asking_first(request, games, title="Delete games", held=held, button="Delete them")
    doomed = {game.pk: game for game in games.only("title", "released_on")}
    archived = [doomed.pop(pk) for pk in curating.delete_games(list(doomed))]
    history.log(request, doomed.values(), "", DELETION)
    history.log(request, archived, "Archived in place of being deleted.")
    instead = f" Archived instead: {_counted(len(archived))}." if archived else ""
    messages.success(request, f"{_counted(len(doomed))} deleted.{instead}")
    return None


@admin.action(description="Merge two games…", permissions=["delete"])
def merge_two(model_admin: Any, request: HttpRequest, games: GameQuerySet) -> HttpResponse | None:
    if len(ids := list(games.values_list("pk", flat=True)[:3])) == 2:
        return redirect(merge.address(*ids))
    messages.error(request, "Tick exactly two games to merge.")
    return None


@admin.action(description="Group as editions of one game…", permissions=["change"])
def group(model_admin: Any, request: HttpRequest, games: GameQuerySet) -> HttpResponse | None:
    if not 2 <= len(ticked := list(games[: editions.MOST_AT_ONCE + 1])) <= editions.MOST_AT_ONCE:
        messages.error(request, f"Tick from 2 to {editions.MOST_AT_ONCE} games to group.")
        return None
    form = editions.GroupForm(request.POST if "confirmed" in request.POST else None, ticked)
    if not form.is_valid():
        return _asking_first(request, games, title="Group games", form=form, button="Group them")
    editions.move_and_log(request, form.places)
    messages.success(request, f"{_counted(len(ticked))} now share a card.")
    return None


@admin.action(description="Take out of their groups", permissions=["change"])
def ungroup(model_admin: Any, request: HttpRequest, games: GameQuerySet) -> None:
    """A main game that is ticked lets all of its editions go."""
    ticked = games.order_by().values("pk")
    leaving = Game.objects.filter(IS_EDITION, Q(pk__in=ticked) | Q(parent__in=ticked))
    places = dict.fromkeys(leaving.values_list("pk", flat=True), ALONE)
    freed = editions.move_and_log(request, places)
    messages.success(request, f"{_counted(len(freed))} taken out. No import will regroup them.")


@admin.action(description="Fill in from IGDB, RAWG or Steam…", permissions=["change"])
def fill_in(model_admin: Any, request: HttpRequest, games: GameQuerySet) -> HttpResponse | None:
    if not Provider.objects.filter(is_on=True).exists():
        return redirect("admin:catalog_lookup_changelist")
    form = FillForm(request.POST if "confirmed" in request.POST else None)
    if not (lacking := queueing.with_gaps(games)).exists():
        messages.info(request, "These games lack nothing, or are samples.")
        return None
    if not form.is_valid():
        return _asking_first(request, lacking, title="Fill in games", form=form, button="Start")
    queueing.enqueue(games, form.cleaned_data["providers"], again=True)
    jobs.start_if_due()
    return redirect("admin:catalog_lookup_changelist")


def _exporting(kind: str) -> Callable[..., Any]:
    @admin.action(description=f"Export as {kind.upper()}", permissions=["view"])
    def export(model_admin: Any, request: HttpRequest, games: GameQuerySet) -> Any:
        return download(f"games.{kind}", lambda file: export_games(games, kind, file))

    export.__name__ = f"export_{kind}"
    return export


ALL: list[Any] = [
    _setting_status(Status.PUBLISHED, "Publish"),
    _setting_status(Status.DRAFT, "Turn into drafts"),
    _setting_status(Status.ARCHIVED, "Archive"),
    edit,
    group,
    ungroup,
    fill_in,
    merge_two,
    *map(_exporting, ("csv", "xlsx", "json")),
    delete_selected,
]
