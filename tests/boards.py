"""Finding swaps on a board in the API's notation."""

from neocrush.engine.board import CELLS, SIZE, parse_board, position
from neocrush.engine.runs import legal_swaps


def _written(cells):
    return {"from": position(cells[0]), "to": position(cells[1])}


def legal_swap(rows):
    return _written(legal_swaps(parse_board(rows))[0])


def miss(rows):
    legal = legal_swaps(parse_board(rows))
    pairs = ((cell, cell + SIZE) for cell in CELLS[:-SIZE])
    return _written(next(pair for pair in pairs if pair not in legal))
