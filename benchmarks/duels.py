"""Simulated games between bots at a person's pace: the duel's balance, beside the battle's."""

import argparse
from collections.abc import Callable
from functools import cache
from random import Random
from statistics import mean, median
from typing import NamedTuple

from rich.console import Console
from rich.table import Table

from neocrush.engine import bots, duel
from neocrush.engine import player as engine
from neocrush.engine.board import SIZE, Board, Pair
from neocrush.engine.bout import Bout, Duellist
from neocrush.engine.chance import Stream, seed_hash
from neocrush.engine.duel import Stance
from neocrush.engine.foresight import Option, distinct_swaps, foresee

LENGTH_MS = 120_000
THREE_QUARTERS_MS = 90_000

Taste = Callable[[Option, Stance], float]


def by_points(option: Option, stance: Stance) -> float:
    return option.points


def by_ice(option: Option, stance: Stance) -> float:
    return stance.worth(option.steps)


def by_plan(option: Option, stance: Stance) -> float:
    """Keeps its heat up and forges, and digs the harder the more ice it has."""
    charge = stance.charge(option.steps)
    forged = sum(len(step.forged) for step in option.steps)
    return charge.size + charge.heat + forged - len(charge.ice) * stance.side.load / 16


def only_attack(option: Option, stance: Stance) -> float:
    return stance.charge(option.steps).size


def only_defend(option: Option, stance: Stance) -> float:
    return -len(stance.charge(option.steps).ice)


def lowest(option: Option, stance: Stance) -> float:
    return max(option.swap) // SIZE


def hoard(option: Option, stance: Stance) -> float:
    """Sets off no power gem until attacks are doubled, or it is in danger."""
    is_saving = stance.pressure == 1 and stance.side.load < duel.KNOCKOUT_ICE / 2
    return by_ice(option, stance) - 100 * (is_saving and any(s.fired for s in option.steps))


def only_answer(option: Option, stance: Stance) -> float:
    """Keeps its big matches until an attack is on its way."""
    is_saving = not stance.side.incoming and duel.is_big(option.steps)
    return by_ice(option, stance) - 100 * is_saving


class Style(NamedTuple):
    taste: Taste | None
    """Without one it takes any legal swap. In a battle every taste is for points."""
    pace_ms: int = 2000
    sees: float = 0.85
    """Its chance of noticing each legal swap."""
    wavers: float = 0.4
    """How far a pause may be from the pace, as a share of it."""

    def duellist(self, seed: str, *, in_battle: bool) -> Duellist:
        dice, taste = Random(seed), by_points if in_battle else self.taste

        def choose(board: Board, stance: Stance) -> Pair:
            swaps = distinct_swaps(board, stance.side.ice)
            seen = [swap for swap in swaps if dice.random() < self.sees] if self.taste else []
            if not (seen and taste):
                return dice.choice(swaps)
            dice.shuffle(seen)
            return max(seen, key=lambda swap: taste(foresee(board, swap), stance))

        spread = 1 - self.wavers, 1 + self.wavers
        return Duellist(choose, lambda _: round(self.pace_ms * dice.uniform(*spread)))


class Result(NamedTuple):
    won: float
    """By the first seat. A tie is a half."""
    led: float | None
    """The same at three quarters of the time, if the game got that far."""
    ended_ms: int
    is_knockout: bool = False


def _share(one: tuple[int, ...], other: tuple[int, ...]) -> float:
    return 0.5 if one == other else float(one > other)


def play_duel(seed: str, duellists: list[Duellist]) -> Result:
    bout = Bout(seed, duel.Duel(LENGTH_MS))
    bout.play_out(duellists)

    def lead_at(at_ms: int) -> float:
        event = next(each for each in reversed(bout.events) if each.duel.now_ms <= at_ms)
        scores = (player.score for player in event.players)
        return _share(*map(duel.standing, event.duel.sides, scores))

    ended_ms = bout.duel.now_ms if bout.duel.is_knockout else LENGTH_MS
    led = lead_at(THREE_QUARTERS_MS) if ended_ms > THREE_QUARTERS_MS else None
    return Result(lead_at(LENGTH_MS), led, ended_ms, bout.duel.is_knockout)


def play_battle(seed: str, duellists: list[Duellist]) -> Result:
    finals, earlier, no_ice = [], [], Stance(duel.Side(), 0, 1)
    for choose, pause_ms in duellists:
        player, at_ms, score = engine.begin(engine.Setup(seed)), pause_ms(0), 0
        while at_ms < LENGTH_MS + player.added_ms:
            outcome = engine.play(player, engine.Swap(*choose(player.board, no_ice), at_ms))
            player = outcome.player
            score = player.score if at_ms <= THREE_QUARTERS_MS else score
            at_ms += pause_ms(len(outcome.steps))
        finals.append((player.score,))
        earlier.append((score,))
    return Result(_share(*finals), _share(*earlier), LENGTH_MS)


THINKERS = {"points": Style(by_points), "ice": Style(by_ice), "plan": Style(by_plan)}
SPAM = Style(None, pace_ms=600)
DULL = {
    "any swap, as soon as it is not rushed": Style(None, duel.WIND_UP_MS, wavers=0),
    "any swap, four a second": Style(None, 250, wavers=0),
    "the lowest swap, as soon as it is not rushed": Style(lowest, duel.WIND_UP_MS, 1, wavers=0),
    "the lowest swap": Style(lowest),
    "only attack": Style(only_attack),
    "only defend": Style(only_defend),
    "hoard power gems": Style(hoard),
    "only answer attacks": Style(only_answer),
}


@cache
def series(
    name: str, games: int, one: Style | str, other: Style | str, *, in_battle: bool = False
) -> list[Result]:
    """A string is the strength of one of the site's own bots."""

    def seated(style: Style | str, seed: str) -> Duellist:
        if isinstance(style, str):
            return bots.duellist(bots.STRENGTHS[style], Stream(seed, "bot"))
        return style.duellist(seed, in_battle=in_battle)

    play = play_battle if in_battle else play_duel
    seeds = (seed_hash(f"{name} {number}") for number in range(games))
    return [
        play(seed, [seated(one, seed_hash(f"{seed} 1")), seated(other, seed_hash(f"{seed} 2"))])
        for seed in seeds
    ]


def _percent(shares: list[float]) -> str:
    """With the half-width of its 95% interval."""
    share = mean(shares)
    return f"{share:.1%} ± {196 * (share * (1 - share) / len(shares)) ** 0.5:.1f}"


def wins(results: list[Result]) -> str:
    return _percent([each.won for each in results])


def leader_wins(results: list[Result]) -> str:
    return _percent([each.won == each.led for each in results if each.led is not None])


def leader_wins_or_has_won(results: list[Result]) -> str:
    return _percent([each.led in (None, each.won) for each in results])


def targets(seeds: str, games: int) -> Table:
    table = Table("", "Battle", *(f"Duel, by {name}" for name in THINKERS), "Duel, all")
    rivals: dict[str, Callable[[Style], Style]] = {
        "spam": lambda _: SPAM,
        "equal": lambda style: style,
        "weaker": lambda style: style._replace(pace_ms=2400, sees=0.65),
    }

    def row(title: str, rival: str, figure: Callable[[list[Result]], str]) -> None:
        count, plain = games * (2 if rival == "equal" else 1), THINKERS["points"]
        battles = series(f"{seeds} {rival}", games, plain, rivals[rival](plain), in_battle=True)
        duels = [
            series(f"{seeds} {rival} {name}", count, style, rivals[rival](style))
            for name, style in THINKERS.items()
        ]
        pooled = [each for results in duels for each in results]
        table.add_row(title, *map(figure, [battles, *duels, pooled]))

    row("Good moves every 2 s beat any move every 0.6 s", "spam", wins)
    row("The leader at 90 s wins", "equal", leader_wins)
    row("The same, counting earlier knockouts", "equal", leader_wins_or_has_won)
    row("The stronger wins", "weaker", wins)
    row("The first seat wins", "equal", wins)
    row("Knockouts", "equal", lambda results: _percent([each.is_knockout for each in results]))
    row("Median seconds", "equal", lambda all_: f"{median(r.ended_ms for r in all_) / 1000:.0f}")
    return table


def dull_strategies(seeds: str, games: int) -> Table:
    table = Table("In a duel", "Wins")
    for name, style in DULL.items():
        results = series(f"{seeds} {name}", games, style, THINKERS["plan"])
        table.add_row(f"{name}, against the planner", wins(results))
    for one, other in [("medium", "easy"), ("hard", "medium")]:
        table.add_row(f"{one} bot against {other}", wins(series(seeds, games, one, other)))
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=500, help="a cell; twice as many for equals")
    parser.add_argument("--seeds", default="final", help='the rules were tuned on "tuning"')
    asked, console = parser.parse_args(), Console(width=160)
    console.print(targets(asked.seeds, asked.games))
    console.print(dull_strategies(asked.seeds, max(asked.games // 4, 1)))


if __name__ == "__main__":
    main()
