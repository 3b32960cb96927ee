"""Frozen. Times tile-match-gym's moves, in its own environment: a round for each line of input."""

import random
import sys
import time

from tile_match_gym.tile_match_env import TileMatchEnv

MOVES = 300

game = TileMatchEnv(8, 8, 7, 10**9, ["cookie"], ["vertical_laser", "horizontal_laser", "bomb"], 1)
game.reset()
dice = random.Random(1)
for _ in sys.stdin:
    spent = 0.0
    for _ in range(MOVES):
        cells = game._action_to_coords[dice.choice(game._get_effective_actions())]
        began = time.perf_counter()
        game.board.move(*cells)
        spent += time.perf_counter() - began
    sys.stdout.write(f"{spent / MOVES}\n")
    sys.stdout.flush()
