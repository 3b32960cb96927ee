from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from crosshoc_site.foundation.admin.edits import EditingAdmin
from crosshoc_site.foundation.web.money import CentsField
from neocrush.events.models import COPIED_FIELDS, Event, EventLevel
from neocrush.solo.models import Level, LevelStatus
from neocrush.tournaments.models import MAX_PRIZE_CENTS


class EventLevelForm(forms.ModelForm[EventLevel]):
    copy_of = forms.ModelChoiceField(
        Level.objects.filter(is_beaten=True, author__is_staff=True).exclude(
            status=LevelStatus.HIDDEN
        ),
        help_text="Make it in the level editor and beat it. Unpublished, it is the event's alone.",
    )

    def save(self, commit: bool = True) -> EventLevel:
        for name in COPIED_FIELDS:
            setattr(self.instance, name, getattr(self.cleaned_data["copy_of"], name))
        return super().save(commit)


class NewLevelForms(forms.BaseInlineFormSet[EventLevel, Event, Any]):
    def clean(self) -> None:
        if self.instance.pk is None and not self.has_changed():
            raise forms.ValidationError(
                "An event needs a level. Staff make one in Neo Crush's level editor, and beat it."
            )


class NewLevels(admin.TabularInline[EventLevel, Event]):
    model, form, formset, extra = EventLevel, EventLevelForm, NewLevelForms, 3
    verbose_name_plural = "Add levels"

    def get_queryset(self, request: HttpRequest) -> Any:
        return EventLevel.objects.none()


class Levels(admin.TabularInline[EventLevel, Event]):
    model, readonly_fields = EventLevel, ["title"]

    def has_add_permission(self, request: HttpRequest, obj: Event | None = None) -> bool:
        return False


class EventForm(forms.ModelForm[Event]):
    prize_cents = CentsField(label="Store credit for the winner", max_cents=MAX_PRIZE_CENTS)


@admin.register(Event)
class EventAdmin(EditingAdmin[Event]):
    form = EventForm
    fields = [
        "title",
        "description",
        "starts_at",
        "ends_at",
        "gem_theme",
        "scene",
        "prize",
        "prize_cents",
    ]
    inlines = [Levels, NewLevels]
    list_display = ["title", "starts_at", "ends_at", "is_rewarded"]
    ordering = ["-starts_at"]

    def get_readonly_fields(self, request: HttpRequest, obj: Event | None = None) -> list[str]:
        return [] if request.user.has_perm("deck.add_creditentry") else ["prize_cents"]

    def has_change_permission(self, request: HttpRequest, obj: Event | None = None) -> bool:
        return super().has_change_permission(request) and not (obj and obj.is_rewarded)
