"""A game's goal, such as "clear 25 red gems", and how a move counts towards it."""

from dataclasses import dataclass

from neocrush.engine.board import COLOUR_NAMES, kind_of
from neocrush.engine.cascade import Step

FORGEABLE = ("lightning", "bomb", "rainbow")
# For each kind of goal, what it can be "of". An empty string stands for any.
GOAL_SUBJECTS: dict[str, tuple[str, ...]] = {
    "score": ("",),
    "collect": ("", *COLOUR_NAMES.values()),
    "forge": ("", *FORGEABLE),
    "fire": ("", *FORGEABLE, "time", "multiplier"),
    "chain": ("",),
    "synergy": ("",),
    "match": ("",),
    "damage": ("",),
}
_WORDS = {
    "score": ("Score {n} point", "Score {n} points"),
    "collect": ("Clear {n} {colour}gem", "Clear {n} {colour}gems"),
    "forge": ("Forge a {power}", "Forge {n} {power}s"),
    "fire": ("Set off a {power}", "Set off {n} {power}s"),
    "chain": ("Make a match", "Make a chain of {n}"),
    "synergy": ("Make a synergy", "Make {n} synergies"),
    "match": ("Make a match", "Make {n} matches"),
    "damage": ("Deal {n} damage", "Deal {n} damage"),
}
_POWER_WORDS = {"": "power gem", "lightning": "lightning gem", "time": "time gem"}


@dataclass(frozen=True, slots=True)
class Goal:
    kind: str
    target: int
    of: str = ""

    def __str__(self) -> str:
        return _WORDS[self.kind][self.target != 1].format(
            n=f"{self.target:,}",
            colour=self.of and f"{self.of} ",
            power=_POWER_WORDS.get(self.of, self.of),
        )

    def tally_after(self, tally: int, steps: list[Step], synergy: str, points: int) -> int:
        """Count a legal move. Damage depends on the boss, which counts it itself."""
        if self.kind == "chain":
            return max(tally, len(steps))
        simple = {"score": points, "synergy": int(bool(synergy)), "match": 1}
        if self.kind in simple:
            return tally + simple[self.kind]
        return tally + sum(self.of in ("", name) for step in steps for name in self._seen(step))

    def _seen(self, step: Step) -> list[str]:
        if self.kind == "collect":
            return [COLOUR_NAMES.get(gem[0], "rainbow") for gem in step.cleared.values()]
        gems = step.forged if self.kind == "forge" else step.fired
        return [kind_of(gem) for gem in gems.values()]
