"""Bosses: every cleared gem hurts one, and every few moves it strikes back in its own way."""

from dataclasses import dataclass, replace
from typing import Literal

from neocrush.engine.board import CELLS, COLOURS, Board, Cell
from neocrush.engine.cascade import Step, after_fall
from neocrush.engine.chance import Stream
from neocrush.engine.runs import has_legal_swap


@dataclass(frozen=True, slots=True)
class Phase:
    every: int
    """Moves from one attack to the next."""
    strength: int
    """Gems locked, seconds stolen or colours shielded by an attack."""


@dataclass(frozen=True, slots=True)
class Boss:
    mechanic: Literal["lock", "steal", "shield"]
    phases: tuple[Phase, ...]
    """Each lasts for an equal share of the boss's health."""


@dataclass(frozen=True, slots=True)
class Fight:
    moves_to_attack: int
    phase: int = 0
    attacks: int = 0
    locked: tuple[Cell, ...] = ()
    shielded: str = ""
    stolen_ms: int = 0


def begin_fight(boss: Boss, seed: str) -> Fight:
    fight = Fight(boss.phases[0].every)
    return _attack(boss, fight, seed) if boss.mechanic == "shield" else fight


def damage(fight: Fight, steps: list[Step]) -> int:
    """A gem does as much damage as its step's number, unless its colour is shielded."""
    return sum(
        number
        for number, step in enumerate(steps, 1)
        for gem in step.cleared.values()
        if gem[0] not in fight.shielded
    )


def react(boss: Boss, fight: Fight, steps: list[Step], *, hurt: float, seed: str) -> Fight:
    """Answer a move that has left a share of the boss's health gone. A chain staggers it."""
    for step in steps:
        fight = replace(fight, locked=tuple(after_fall(fight.locked, step)))
    if hurt >= 1:
        return fight
    phase = int(hurt * len(boss.phases))
    waiting = 0 if phase > fight.phase else fight.moves_to_attack - (len(steps) == 1)
    fight = replace(fight, phase=phase, moves_to_attack=waiting)
    return fight if waiting else _attack(boss, fight, seed)


def unjammed(fight: Fight, board: Board, *, reshuffled: bool) -> Fight:
    """All locks break in a reshuffle, and whenever they would leave no move."""
    if fight.locked and (reshuffled or not has_legal_swap(board, fight.locked)):
        return replace(fight, locked=())
    return fight


def _attack(boss: Boss, fight: Fight, seed: str) -> Fight:
    phase, dice = boss.phases[fight.phase], Stream(seed, f"attack{fight.attacks}")
    fight = replace(fight, attacks=fight.attacks + 1, moves_to_attack=phase.every)
    if boss.mechanic == "steal":
        return replace(fight, stolen_ms=fight.stolen_ms + 1000 * phase.strength)
    if boss.mechanic == "shield":
        return replace(fight, shielded="".join(dice.pick(COLOURS, phase.strength)))
    free = [cell for cell in CELLS if cell not in fight.locked]
    return replace(fight, locked=(*fight.locked, *dice.pick(free, phase.strength)))
