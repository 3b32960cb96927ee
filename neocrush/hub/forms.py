from django import forms

from neocrush.matches.models import (
    DEFAULT_PLAYERS,
    DEFAULT_SECONDS,
    MAX_PLAYERS,
    MAX_SECONDS,
    MIN_SECONDS,
    Mode,
)

OFFERED_MINUTES = (1, 2, 3, 5)
BATTLE_SIZES = range(2, MAX_PLAYERS + 1)


class NewGameForm(forms.Form):
    mode = forms.ChoiceField(choices=Mode)
    seconds = forms.IntegerField(min_value=MIN_SECONDS, max_value=MAX_SECONDS, required=False)
    players = forms.IntegerField(min_value=2, max_value=MAX_PLAYERS, required=False)
    private = forms.BooleanField(required=False)

    def clean_seconds(self) -> int:
        return int(self.cleaned_data["seconds"] or DEFAULT_SECONDS)

    def clean_players(self) -> int:
        return int(self.cleaned_data["players"] or DEFAULT_PLAYERS)
