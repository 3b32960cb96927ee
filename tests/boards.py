"""Finding swaps on a board in the API's notation."""

from neocrush.engine.board import CELLS, SIZE, parse_board, position
from neocrush.engine.foresight import best_option
from neocrush.engine.runs import legal_swaps


def written(cells):
    return {"from": position(cells[0]), "to": position(cells[1])}


def legal_swap(rows):
    return written(legal_swaps(parse_board(rows))[0])


def miss(rows):
    legal = legal_swaps(parse_board(rows))
    pairs = ((cell, cell + SIZE) for cell in CELLS[:-SIZE])
    return written(next(pair for pair in pairs if pair not in legal))


def best_swap(you):
    """As a pair of cells, and with no locked or frozen gem in it."""
    fight = you["progress"] and you["progress"]["fight"]
    held = fight["locked"] if fight else you.get("obstacles") or []
    locked = [row * SIZE + column for row, column in held]
    return best_option(parse_board(you["board"]), locked=locked).swap
