from django import forms

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.money import CentsField
from crosshoc_site.foundation.web.zones import LocalTimeField, ZonedForm
from neocrush.clubs.forms import ClubForm
from neocrush.matches.models import DEFAULT_SECONDS, MAX_SECONDS, MIN_SECONDS
from neocrush.tournaments import services
from neocrush.tournaments.models import (
    MAX_ENTRANTS,
    MAX_PRIZE_CENTS,
    MAX_ROUNDS,
    Format,
    Tournament,
)


class TournamentForm(ZonedForm):
    name = forms.CharField(max_length=80)
    description = forms.CharField(
        max_length=1000, required=False, widget=forms.Textarea({"rows": 3})
    )
    format = forms.ChoiceField(choices=Format)
    starts_at = LocalTimeField(
        required=False, help_text="In your own time zone. Left empty, it starts when it is full."
    )
    max_players = forms.IntegerField(
        label="Players, at most", min_value=2, max_value=MAX_ENTRANTS, initial=16
    )
    time_limit = forms.IntegerField(
        label="Seconds a game",
        min_value=MIN_SECONDS,
        max_value=MAX_SECONDS,
        initial=DEFAULT_SECONDS,
    )
    rounds = forms.IntegerField(
        min_value=1,
        max_value=MAX_ROUNDS,
        required=False,
        help_text="For a Swiss. Left empty, there are enough to find a winner.",
    )
    prize = forms.CharField(label="Prize, in words", max_length=200, required=False)
    prize_cents = CentsField(label="Store credit for the winner", max_cents=MAX_PRIZE_CENTS)

    def fit_to(self, organiser: User) -> None:
        if not services.may_put_up_credit(organiser):
            del self.fields["prize_cents"]

    def tournament(self) -> Tournament:
        given = {name: value for name, value in self.cleaned_data.items() if name != "zone"}
        return Tournament(**given)


class ChampionshipForm(ClubForm, TournamentForm):
    heading, submit = "New club championship", "Open sign-up"

    def prepare(self) -> None:
        self.fit_to(self.access.require_organiser())

    def save(self) -> str:
        championship = self.tournament()
        championship.club = self.club
        return services.create(self.access.require_organiser(), championship).get_absolute_url()
