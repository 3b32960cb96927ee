from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms

from crosshoc_site.foundation.web.schemas import MAX_ID
from neocrush.matches.choices import (
    DEFAULT_PLAYERS,
    DEFAULT_SECONDS,
    HINTED_MODES,
    MAX_PLAYERS,
    MAX_SECONDS,
    MIN_SECONDS,
    SPEED_SECONDS,
    Bot,
    Mode,
)
from neocrush.play.starting import GameOptions

OFFERED_MINUTES = (1, 2, 3, 5)
BATTLE_SIZES = range(2, MAX_PLAYERS + 1)


# What the pages offer as modes, though each is another on terms of its own.
VARIANTS: dict[str, dict[str, Any]] = {
    "sprint": {"mode": Mode.BATTLE, "time_limit": SPEED_SECONDS},
    "even": {"mode": Mode.BATTLE, "even_odds": True},
    "ranked": {"mode": Mode.BATTLE, "time_limit": DEFAULT_SECONDS, "rated": True},
    "ranked_duel": {"mode": Mode.DUEL, "time_limit": DEFAULT_SECONDS, "rated": True},
}
ROOM_MODES = {
    "battle": "Battle",
    "duel": "Duel",
    "even": "Even odds",
    "sprint": "Speed round",
    "turns": "Turns",
    "teams": "Teams",
}


def room_choices(asked: Mapping[str, Any]) -> dict[str, Any]:
    """For the form that opens a room. Somebody who had to sign in comes back with their choices."""
    return {
        "times": [(minutes * 60, f"{minutes} min") for minutes in OFFERED_MINUTES],
        "sizes": BATTLE_SIZES,
        "room_modes": ROOM_MODES.items(),
        "chosen": {
            "mode": asked.get("mode", "battle"),
            "seconds": asked.get("seconds", str(DEFAULT_SECONDS)),
            "players": asked.get("players", str(DEFAULT_PLAYERS)),
            "private": asked.get("private") == "True",
        },
    }


class NewGameForm(forms.Form):
    mode = forms.ChoiceField(choices=[*Mode.choices, *((name, name) for name in VARIANTS)])
    opponent = forms.IntegerField(min_value=1, max_value=MAX_ID, required=False)
    challenge = forms.CharField(max_length=40, required=False)
    seconds = forms.IntegerField(min_value=MIN_SECONDS, max_value=MAX_SECONDS, required=False)
    players = forms.IntegerField(min_value=2, max_value=MAX_PLAYERS, required=False)
    bots = forms.MultipleChoiceField(choices=Bot, required=False)
    private = forms.BooleanField(required=False)

    def as_options(self, *, likes_hints: bool) -> GameOptions:
        choice = self.cleaned_data
        bots = tuple(choice["bots"][:MAX_PLAYERS])
        asked = GameOptions(
            mode=choice["mode"],
            challenge=choice["challenge"],
            time_limit=choice["seconds"] or DEFAULT_SECONDS,
            private=choice["private"],
            hints=likes_hints and choice["mode"] in HINTED_MODES,
            # It lets the page load before the clock starts.
            countdown=True,
            max_players=choice["players"] or (len(bots) + 1 if bots else DEFAULT_PLAYERS),
            bots=bots,
            opponent_id=choice["opponent"],
        )
        asked = replace(asked, **VARIANTS.get(asked.mode, {}))
        return replace(asked, max_players=2) if asked.mode == Mode.DUEL else asked
