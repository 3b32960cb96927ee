"""A club's forms. Each names the right that it needs, and the service that it calls."""

from collections.abc import Callable
from typing import Any, ClassVar

from django import forms
from django.utils import timezone

from crosshoc_site.foundation.files.images import PictureField
from crosshoc_site.foundation.web import edits
from crosshoc_site.foundation.web.forms import NameField, ShownTextField
from crosshoc_site.foundation.web.zones import LocalTimeField, ZonedForm
from neocrush.activities.models import Goal, Hunt
from neocrush.activities.services import broadcasts, challenges, guild_matches, guilds, mentoring
from neocrush.clubs.access import Access
from neocrush.clubs.services import clubs, feed, nights
from neocrush.engine.board import COLOUR_NAMES
from neocrush.rewards.tallies import Measure
from neocrush.tournaments import services as tournaments
from neocrush.tournaments.forms import TournamentForm

MAX_TARGET = 10**9


class ClubForm(forms.Form):
    heading: ClassVar[str]
    submit: ClassVar[str] = "Save"
    needs: ClassVar[Callable[[Access], object]] = Access.organiser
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
        clubs.describe(self.access, cleared | {k: v for k, v in details.items() if v is not None})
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
        _offer(self, "member", members.values_list("user", "user__username"))

    def save(self) -> str:
        feed.praise(self.access, self.cleaned_data["member"], self.cleaned_data["text"])
        return self.club.get_absolute_url()


def _offer(form: forms.Form, name: str, choices: Any) -> None:
    field: Any = form.fields[name]
    field.choices = list(choices)


class NightForm(ClubForm, ZonedForm):
    heading, submit = "Schedule a game night", "Schedule"
    title = ShownTextField(max_length=80, initial="Game night")
    starts_at = LocalTimeField(help_text="In your own time zone, whose clock it then keeps to.")
    every_weeks = forms.TypedChoiceField(
        label="Repeat",
        coerce=int,
        choices=[(1, "Every week"), (2, "Every two weeks"), (4, "Every four weeks"), (0, "Never")],
    )

    def save(self) -> str:
        given = self.cleaned_data
        nights.schedule(self.access, given["title"], given["starts_at"], given["every_weeks"])
        return self.club.get_absolute_url()


class ChampionshipForm(ClubForm, TournamentForm):
    heading, submit = "New club championship", "Open sign-up"

    def prepare(self) -> None:
        self.fit_to(self.access.organiser())

    def save(self) -> str:
        championship = self.tournament()
        championship.club = self.club
        return tournaments.create(self.access.organiser(), championship).get_absolute_url()


class ChallengeForm(ClubForm, ZonedForm):
    submit = "Set it up"
    title = ShownTextField(max_length=80)
    starts_at = LocalTimeField(required=False, help_text="In your own time zone. Left empty, now.")
    ends_at = LocalTimeField()
    reward = forms.CharField(
        max_length=200, required=False, help_text="In words. There is a trophy in any case."
    )

    def set_up(self, challenge: Hunt | Goal) -> str:
        given = self.cleaned_data
        challenge.title, challenge.reward = given["title"], given["reward"]
        challenge.starts_at, challenge.ends_at = (
            given["starts_at"] or timezone.now(),
            given["ends_at"],
        )
        challenges.set_up(self.access, challenge)
        return self.club.url_of("challenges")


class HuntForm(ChallengeForm):
    heading = "New achievement hunt"

    def prepare(self) -> None:
        for name, label in Measure.choices:
            self.fields[name] = forms.IntegerField(
                label=label, min_value=1, max_value=MAX_TARGET, required=False
            )
        self.fields[Measure.GAMES].help_text = "Fill in any of these. A hunter must reach them all."

    def clean(self) -> None:
        if not (self.errors or self._targets()):
            raise forms.ValidationError("Give the hunt at least one target.")

    def _targets(self) -> dict[str, int]:
        return {name: target for name in Measure.values if (target := self.cleaned_data.get(name))}

    def save(self) -> str:
        return self.set_up(Hunt(targets=self._targets()))


class GoalForm(ChallengeForm):
    heading = "New community goal"
    target = forms.IntegerField(label="How many, all together", min_value=1, max_value=MAX_TARGET)
    measure = forms.ChoiceField(label="Of what", choices=Measure)

    def save(self) -> str:
        return self.set_up(
            Goal(measure=self.cleaned_data["measure"], target=self.cleaned_data["target"])
        )


class GuildForm(ClubForm):
    heading, submit, needs = "Found a guild", "Found it", Access.member
    name = NameField(max_length=30)
    emblem = forms.ChoiceField(choices=[(gem, name.title()) for gem, name in COLOUR_NAMES.items()])

    def save(self) -> str:
        return guilds.found(self.access, **self.cleaned_data).get_absolute_url()


class GuildMatchForm(ClubForm):
    heading, submit, needs = "Challenge another guild", "Open the room", guilds.captained
    rival = forms.TypedChoiceField(coerce=int)
    size = forms.TypedChoiceField(
        coerce=int,
        choices=[(size, f"{size} against {size}") for size in (2, 3, 4)],
        help_text="Both guilds are told, and have ten minutes to take the seats.",
    )

    def prepare(self) -> None:
        _offer(
            self,
            "rival",
            self.club.guilds.exclude(captain=self.access.user).values_list("pk", "name"),
        )

    def save(self) -> str:
        given = self.cleaned_data
        return guild_matches.challenge(
            self.access, given["rival"], given["size"]
        ).get_absolute_url()


class MentorForm(ClubForm):
    heading, submit, needs = "Offer to mentor", "Offer", Access.member
    is_edit = True
    text = ShownTextField(label="What you can help with", max_length=200)

    def prepare(self) -> None:
        self.initial = {"text": self.access.member().mentor_offer}

    def save(self) -> str:
        self.check_unchanged()
        mentoring.offer(self.access, self.cleaned_data["text"])
        return self.club.url_of("mentors")


class BroadcastForm(ClubForm):
    heading, submit, is_edit = "Feature a game or tournament", "Go live", True
    title = ShownTextField(max_length=80)
    feature = forms.ChoiceField(
        help_text="Coming tournaments are listed, and public games that members are in right now.",
        error_messages={"invalid_choice": "That is over. Choose another."},
    )

    def prepare(self) -> None:
        _offer(
            self,
            "feature",
            ((key, _named(each)) for key, each in broadcasts.features_for(self.club).items()),
        )
        if live := broadcasts.on_air(self.club):
            self.initial = {"title": live.title}

    def save(self) -> str:
        self.check_unchanged()
        broadcasts.feature(self.access, self.cleaned_data["title"], self.cleaned_data["feature"])
        return self.club.url_of("live")


def _named(feature: Any) -> str:
    seats = feature.seats.all() if hasattr(feature, "seats") else []
    return f"{feature.name}: {', '.join(seat.name for seat in seats) or 'tournament'}"


class CommentaryForm(ClubForm):
    heading, submit = "Commentary", "Say it"
    text = ShownTextField(max_length=280)

    def save(self) -> str:
        broadcasts.comment(self.access, self.cleaned_data["text"])
        # The fragment puts the cursor back in the field, for the next line.
        return self.club.url_of("live") + "#comment"


FORMS: dict[str, type[ClubForm]] = {
    "details": DetailsForm,
    "announcement": AnnouncementForm,
    "thanks": PraiseForm,
    "night": NightForm,
    "championship": ChampionshipForm,
    "hunt": HuntForm,
    "goal": GoalForm,
    "guild": GuildForm,
    "guild-match": GuildMatchForm,
    "offer": MentorForm,
    "broadcast": BroadcastForm,
    "commentary": CommentaryForm,
}
