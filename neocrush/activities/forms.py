"""The forms for hunts, goals, guilds, mentoring and the live channel."""

from typing import Any

from django import forms
from django.utils import timezone

from crosshoc_site.foundation.web.forms import NameField, ShownTextField
from crosshoc_site.foundation.web.zones import LocalTimeField, ZonedForm
from neocrush.activities.models import Goal, Hunt
from neocrush.activities.services import broadcasts, challenges, guild_matches, guilds, mentoring
from neocrush.clubs.access import Access
from neocrush.clubs.forms import ClubForm
from neocrush.engine.board import COLOUR_NAMES
from neocrush.rewards.tallies import Measure

MAX_TARGET = 10**9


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
        challenge.starts_at = given["starts_at"] or timezone.now()
        challenge.ends_at = given["ends_at"]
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
    heading, submit, needs = "Found a guild", "Found it", Access.require_member
    name = NameField(max_length=30)
    emblem = forms.ChoiceField(choices=[(gem, name.title()) for gem, name in COLOUR_NAMES.items()])

    def save(self) -> str:
        return guilds.found(self.access, **self.cleaned_data).get_absolute_url()


class InvitationForm(forms.Form):
    membership = forms.IntegerField()


class GuildMatchForm(ClubForm):
    heading, submit, needs = "Challenge another guild", "Open the room", guilds.captained
    rival = forms.TypedChoiceField(coerce=int)
    size = forms.TypedChoiceField(
        coerce=int,
        choices=[(size, f"{size} against {size}") for size in (2, 3, 4)],
        help_text="Both guilds are told, and have ten minutes to take the seats.",
    )

    def prepare(self) -> None:
        rivals = self.club.guilds.exclude(captain=self.access.user)
        self.set_choices("rival", rivals.values_list("pk", "name"))

    def save(self) -> str:
        rival, size = self.cleaned_data["rival"], self.cleaned_data["size"]
        return guild_matches.challenge(self.access, rival, size).get_absolute_url()


class MentorForm(ClubForm):
    heading, submit, needs = "Offer to mentor", "Offer", Access.require_member
    is_edit = True
    text = ShownTextField(label="What you can help with", max_length=200)

    def prepare(self) -> None:
        self.initial = {"text": self.access.require_member().mentor_offer}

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
        features = broadcasts.features_for(self.club)
        self.set_choices("feature", ((key, _named(each)) for key, each in features.items()))
        if live := self.club.broadcasts.on_air():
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
