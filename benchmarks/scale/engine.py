"""A random legal move, resolved to the end with its steps. Choosing it is timed on neither side."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.scale.results import Row
from benchmarks.scale.services import Services
from neocrush.engine import player as engine
from neocrush.engine.bout import Bout, Duellist
from neocrush.engine.duel import Duel
from neocrush.engine.runs import legal_swaps

ROUNDS, MOVES = 11, 3000


def _own_round(number: int) -> float:
    dice, swaps = Random(number), []
    first = player = engine.begin(engine.Setup(f"{number:064}"))
    for move in range(MOVES):
        swaps.append(engine.Swap(*dice.choice(legal_swaps(player.board)), 1500 * move))
        player = engine.play(player, swaps[-1]).player
    began = time.perf_counter()
    engine.replay(first, swaps)
    return (time.perf_counter() - began) / MOVES


def _duel_round(number: int) -> float:
    """With the ice, the attacks and their landings."""
    dice, spent, count = Random(number), 0.0, 0
    duellist = Duellist(
        lambda board, stance: dice.choice(legal_swaps(board, stance.frozen)), lambda _: 1500
    )
    while count < MOVES:
        bout, again = (Bout(f"{number}.{count}", Duel(120_000)) for _ in range(2))
        bout.play_out([duellist] * 2)
        swaps = [(event.place, event.blow.swap) for event in bout.events if event.blow]
        began = time.perf_counter()
        for swap in swaps:
            again.play(*swap)
        spent, count = spent + time.perf_counter() - began, count + len(swaps)
    return spent / count


def moves(services: Services) -> Iterator[Row]:
    environment = services.folder / "tile-match-gym"
    if not environment.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        install = [environment / "bin/pip", "install", "--quiet", "tile-match-gym==1.0.6"]
        subprocess.run(install, check=True, capture_output=True)
    command = [environment / "bin/python", "-P", Path(__file__).with_name("engine_baseline.py")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as other:
        rounds = []
        for number in range(ROUNDS + 1):
            other.stdin.write(b"\n")
            while not (line := other.stdout.readline())[:1].isdigit():
                if not line:
                    raise RuntimeError("tile-match-gym has stopped")
            rounds.append((float(line), _own_round(number), _duel_round(number)))
    # The first round is its compiler's.
    theirs, own, duel = map(statistics.median, zip(*rounds[1:], strict=True))
    for work, each in [("An engine move; against tile-match-gym", own), ("… a duel's", duel)]:
        measured = f"{each * 1e6:.0f} µs, {theirs / each:.1f}× faster"
        yield Row(work, measured, f"{theirs * 1e6:.0f} µs", "≥ 20×", theirs / each >= 20)
