from typing import Any, ClassVar

from django import forms

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.money import CentsField
from crosshoc_site.foundation.web.zones import LocalTimeField, ZonedForm
from neocrush.clubs.forms import ClubForm, guests_field, teams_field
from neocrush.clubs.models import MAX_ARENA_MINUTES, MIN_ARENA_MINUTES, USUAL_ARENA_MINUTES, Club
from neocrush.matches.choices import (
    CONTEST_MODES,
    DEFAULT_SECONDS,
    MAX_SECONDS,
    MIN_SECONDS,
    SPEED_SECONDS,
    Mode,
)
from neocrush.tournaments import services
from neocrush.tournaments.models import (
    MAX_ENTRANTS,
    MAX_PRIZE_CENTS,
    MAX_ROUNDS,
    Arena,
    Format,
    Tournament,
)


class TournamentForm(ZonedForm):
    heading: ClassVar[str] = "New tournament"
    name = forms.CharField(max_length=80)
    description = forms.CharField(
        max_length=1000, required=False, widget=forms.Textarea({"rows": 3})
    )
    format = forms.ChoiceField(choices=[each for each in Format.choices if each[0] != Format.ARENA])
    mode = forms.TypedChoiceField(
        label="Game",
        choices=CONTEST_MODES,
        required=False,
        empty_value=Mode.BATTLE,
        help_text="A battle is a race for points. In a duel, players attack each other with ice.",
    )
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

    def create(self, organiser: User, club: Club | None = None) -> Tournament:
        given = {name: value for name, value in self.cleaned_data.items() if name != "zone"}
        return services.create(organiser, Tournament(**given, club=club))


class ArenaForm(TournamentForm):
    heading = "New arena"
    field_order = [
        "name",
        "mode",
        "minutes",
        "allows_guests",
        "has_teams",
        "starts_at",
        "time_limit",
    ]
    minutes = forms.IntegerField(
        min_value=MIN_ARENA_MINUTES, max_value=MAX_ARENA_MINUTES, initial=USUAL_ARENA_MINUTES
    )
    allows_guests = guests_field()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["format"], self.fields["rounds"]
        self.initial = {"max_players": MAX_ENTRANTS, "time_limit": SPEED_SECONDS}
        self.fields["starts_at"].help_text = "In your own time zone. Left empty, you start it."

    def create(self, organiser: User, club: Club | None = None) -> Tournament:
        given = {name: value for name, value in self.cleaned_data.items() if name != "zone"}
        own = {name: given.pop(name) for name in ("minutes", "allows_guests")}
        arena = Arena(**own, has_teams=given.pop("has_teams", False))
        return services.create(
            organiser, Tournament(**given, format=Format.ARENA, club=club), arena
        )


class ChampionshipForm(ClubForm, TournamentForm):
    heading, submit = "New club championship", "Open sign-up"

    def prepare(self) -> None:
        self.fit_to(self.access.require_organiser())

    def save(self) -> str:
        return self.create(self.access.require_organiser(), self.club).organisers_url


class ClubArenaForm(ChampionshipForm, ArenaForm):
    heading, submit = "New arena", "Open it"
    has_teams = teams_field()
