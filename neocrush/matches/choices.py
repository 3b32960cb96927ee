"""The kinds of game, their limits, and the states that a game or a seat can be in."""

from django.db import models

MAX_PLAYERS = 8
DEFAULT_PLAYERS = 4
MIN_SECONDS, DEFAULT_SECONDS, MAX_SECONDS = 10, 120, 1800
SPEED_SECONDS = 60
TEAMS = {1: "Team Ruby", 2: "Team Ocean"}
PEOPLE = "people"  # In `Seat.beat`, for a win over a person and not only over bots.


class GameType(models.TextChoices):
    QUICK_PLAY = "quick_play"
    MULTIPLAYER = "multiplayer"
    TOURNAMENT = "tournament"


class Mode(models.TextChoices):
    PRACTICE = "practice"
    FREE = "free", "Free play"
    SPEED = "speed", "Speed round"
    DAILY = "daily", "Daily challenge"
    PUZZLE = "puzzle"
    BOSS = "boss", "Boss battle"
    LEVEL = "level", "Custom level"
    LESSON = "lesson"
    DARE = "dare", "Beat my score"
    BATTLE = "battle"
    TURNS = "turns", "Turn-based match"
    TEAMS = "teams", "Team battle"
    DUEL = "duel"


MULTIPLAYER_MODES = [Mode.BATTLE, Mode.TURNS, Mode.TEAMS, Mode.DUEL]
# What a ranked or tournament game can be.
CONTEST_MODES = [(mode.value, mode.label) for mode in (Mode.BATTLE, Mode.DUEL)]
SOLO_MODES = [mode for mode in Mode if mode not in MULTIPLAYER_MODES]
# Others play the same board and compare, so these have no hints and no pause.
ONE_TRY_MODES = [Mode.DAILY, Mode.DARE]
HINTED_MODES = [mode for mode in SOLO_MODES if mode not in ONE_TRY_MODES]
# In these a score follows from a dealt board, the clock and one's own swaps alone.
PLAIN_MODES = [Mode.PRACTICE, Mode.SPEED, Mode.BATTLE, Mode.TEAMS]
# Modes whose board is set or known, not dealt. Their scores say nothing about a player.
SET_MODES = [Mode.PUZZLE, Mode.LEVEL, Mode.LESSON, Mode.DARE]


def mode_label(mode: str, *, of_event: bool) -> str:
    """An event's levels share their mode with members' own."""
    return "Event level" if of_event else Mode(mode).label


class Bot(models.TextChoices):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Status(models.TextChoices):
    WAITING = "waiting"
    ACTIVE = "active"
    PAUSED = "paused"
    COMPLETED = "completed"
    CANCELLED = "cancelled"


OVER = [Status.COMPLETED, Status.CANCELLED]


class Cancellation(models.TextChoices):
    NO_SHOW = "no_show", "A player never moved, so this game is not rated."
    OUTAGE = "outage", "The server was out for over ten seconds, so this game does not count."
    DECLINED = "declined", "The challenge was declined."
    VOID = "void", "Staff have voided this game."


class Ending(models.TextChoices):
    TIME = "time", "Played to the end"
    GOAL = "goal", "Reached the goal"
    MOVES = "moves", "Used every move"
    KNOCKED_OUT = "knockout", "Knocked out"
    DECLARED = "declared", "Stopped early"
    RESIGNED = "resigned", "Resigned"


PLAYED_TO_THE_END = [Ending.TIME, Ending.GOAL, Ending.MOVES]
