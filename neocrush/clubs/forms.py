"""A club's forms. Tournaments and activities derive theirs from `ClubForm` too."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from django import forms

from crosshoc_site.foundation.files.images import PictureField
from crosshoc_site.foundation.web import edits
from crosshoc_site.foundation.web.forms import NameField, ShownTextField
from crosshoc_site.foundation.web.zones import LocalTimeField, ZonedForm
from neocrush.clubs.access import Access
from neocrush.clubs.models import MAX_ARENA_MINUTES, MIN_ARENA_MINUTES, USUAL_ARENA_MINUTES
from neocrush.clubs.services import clubs, feed, nights


class ClubForm(forms.Form):
    """A form for `views.club_form`, which checks `needs`, then locks the club and saves."""

    heading: ClassVar[str]
    submit: ClassVar[str] = "Save"
    needs: ClassVar[Callable[[Access], object]] = Access.require_organiser
    # It replaces what is stored, and so has to `check_unchanged`.
    is_edit: ClassVar[bool] = False

    def __init__(self, access: Access, data: Any = None, files: Any = None) -> None:
        super().__init__(data, files)
        self.access, self.club = access, access.club
        self.prepare()

    def prepare(self) -> None:
        """Fill in choices and first values."""

    def save(self) -> str:
        """Return the address to go on to."""
        raise NotImplementedError

    def set_choices(self, name: str, choices: Iterable[tuple[object, str]]) -> None:
        field: Any = self.fields[name]
        field.choices = list(choices)

    def check_unchanged(self) -> None:
        type(self).needs(self.access)
        edits.check_unchanged(self, type(self)(self.access))


class FoundingForm(forms.Form):
    name = NameField(max_length=60)
    description = forms.CharField(
        max_length=600, required=False, widget=forms.Textarea({"rows": 3})
    )
    is_open = forms.BooleanField(
        label="Open to all",
        required=False,
        initial=True,
        help_text="Otherwise only members see inside, and joining takes an invitation or approval.",
    )


def _colour_field() -> forms.RegexField:
    return forms.RegexField(r"\A#[0-9a-fA-F]{6}\Z", widget=forms.ColorInput)


class DetailsForm(ClubForm, FoundingForm):
    heading, is_edit = "The club and its look", True
    colour = _colour_field()
    second_colour = _colour_field()
    logo = PictureField(size=(192, 192), crop=True, required=False)
    backdrop = PictureField(
        size=(1600, 1000), required=False, help_text="It is darkened, to keep text readable."
    )
    clears_pictures = forms.BooleanField(label="Remove the present pictures", required=False)

    def prepare(self) -> None:
        names = ("name", "description", "is_open", "colour", "second_colour")
        self.initial = {name: getattr(self.club, name) for name in names}

    def save(self) -> str:
        self.check_unchanged()
        details = dict(self.cleaned_data)
        cleared = {"logo": "", "backdrop": ""} if details.pop("clears_pictures") else {}
        clubs.update(self.access, cleared | {k: v for k, v in details.items() if v is not None})
        return self.club.get_absolute_url()


class AnnouncementForm(ClubForm):
    heading, submit = "Post an announcement", "Post"
    text = ShownTextField(
        max_length=1000, widget=forms.Textarea({"rows": 5}), help_text="Every member is told."
    )

    def save(self) -> str:
        feed.announce(self.access, self.cleaned_data["text"])
        return self.club.get_absolute_url()


class PraiseForm(ClubForm):
    heading, submit = "Thank a member", "Post"
    member = forms.TypedChoiceField(coerce=int)
    text = ShownTextField(label="For what", max_length=200)

    def prepare(self) -> None:
        members = self.club.members.order_by("user__username")
        self.set_choices("member", members.values_list("user", "user__username"))

    def save(self) -> str:
        feed.praise(self.access, self.cleaned_data["member"], self.cleaned_data["text"])
        return self.club.get_absolute_url()


def guests_field() -> forms.BooleanField:
    return forms.BooleanField(
        label="Guests may come",
        required=False,
        initial=True,
        help_text="Anyone with the code can play without an account, and then join the club.",
    )


def teams_field() -> forms.BooleanField:
    return forms.BooleanField(
        label="Guilds compete as teams", required=False, help_text="Each by its five best players."
    )


class NightForm(ClubForm, ZonedForm):
    heading, submit = "Schedule a game night", "Schedule"
    title = ShownTextField(max_length=80, initial="Game night")
    starts_at = LocalTimeField(help_text="In your own time zone, whose clock it then keeps to.")
    every_weeks = forms.TypedChoiceField(
        label="Repeat",
        coerce=int,
        choices=[(1, "Every week"), (2, "Every two weeks"), (4, "Every four weeks"), (0, "Never")],
    )
    arena_minutes = forms.IntegerField(
        label="Minutes of arena",
        min_value=MIN_ARENA_MINUTES,
        max_value=MAX_ARENA_MINUTES,
        initial=USUAL_ARENA_MINUTES,
        required=False,
        help_text="It opens an hour before, and starts by itself. Left empty, there is none.",
    )
    allows_guests = guests_field()
    has_teams = teams_field()
    has_duels = forms.BooleanField(label="Play duels, in place of battles", required=False)

    def save(self) -> str:
        given = {name: value for name, value in self.cleaned_data.items() if name != "zone"}
        nights.schedule(self.access, **given)
        return self.club.get_absolute_url()
