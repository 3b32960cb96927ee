from typing import Any

from django import forms

from neocrush.engine.goals import GOAL_SUBJECTS
from neocrush.engine.levels import MAX_MOVES
from neocrush.matches.choices import MAX_SECONDS, MIN_SECONDS
from neocrush.solo.models import MAX_TITLE_LENGTH, Level, Preferences
from neocrush.solo.schemas import GoalIn, LevelIn

_GOAL_NAMES = {
    "score": "Score points",
    "collect": "Clear {} gems",
    "forge": "Forge {} gems",
    "fire": "Set off {} gems",
    "chain": "Make a chain",
    "synergy": "Make synergies",
}

GOALS = [
    (f"{kind}:{of}", name.format(of or ("any" if kind == "collect" else "any power")))
    for kind, name in _GOAL_NAMES.items()
    for of in GOAL_SUBJECTS[kind]
]


class PreferencesForm(forms.ModelForm[Preferences]):
    class Meta:
        model = Preferences
        fields = ["volume", "effects", "gem_theme", "hints", "reduced_motion", "high_contrast"]


class LevelForm(forms.Form):
    title = forms.CharField(max_length=MAX_TITLE_LENGTH)
    goal = forms.ChoiceField(choices=GOALS)
    target = forms.IntegerField(min_value=1, help_text="How many, or how long a chain.")
    move_limit = forms.IntegerField(min_value=1, max_value=MAX_MOVES, required=False)
    time_limit = forms.IntegerField(
        min_value=MIN_SECONDS, max_value=MAX_SECONDS, required=False, help_text="In seconds."
    )
    board = forms.CharField(
        max_length=600,
        label="The board as text",
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
        help_text="R O Y G B P K are the colours and * a rainbow. Add b, h, v, t or x for a power.",
    )

    @staticmethod
    def values_of(level: Level) -> dict[str, Any]:
        goal = level.terms.goal
        return {
            "title": level.title,
            "goal": goal and f"{goal.kind}:{goal.of}",
            "target": goal and goal.target,
            "move_limit": level.terms.move_limit,
            "time_limit": level.time_limit,
            "board": "\n".join(level.terms.rows),
        }

    def level(self) -> LevelIn:
        written = self.cleaned_data
        kind, _, of = written["goal"].partition(":")
        return LevelIn.model_construct(
            title=written["title"],
            board=[row for row in written["board"].splitlines() if row.strip()],
            goal=GoalIn.model_construct(kind=kind, target=written["target"], of=of),
            move_limit=written["move_limit"],
            time_limit=written["time_limit"],
        )


class LevelReportForm(forms.Form):
    reason = forms.CharField(max_length=300, label="What is wrong with it?")
