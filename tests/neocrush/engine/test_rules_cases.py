import json
from pathlib import Path

import pytest

from neocrush.engine.board import SIZE, format_board, parse_board, swap_cells
from neocrush.engine.cascade import resolve_swap

CASES = json.loads(Path(__file__).with_name("rules-cases.json").read_text())["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_worked_move(case):
    expected = case.get("steps", [])
    streams = [[gem for step in expected for gem in step["refill"][c].split()] for c in range(SIZE)]

    steps, board = resolve_swap(
        parse_board(case["board"]),
        *swap_cells(case["from"], case["to"]),
        lambda column: streams[column].pop(0),
        doubled=case["doubled"],
    )

    assert bool(steps) == case["legal"]
    assert [step.as_json() for step in steps] == expected
    assert format_board(board) == case.get("after", case["board"])
