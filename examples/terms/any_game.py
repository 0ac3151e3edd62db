"""A whole evaluator in plain Python, for any game. It needs no weights file: "alphabeta eval=any_game.py"."""

from arena import Position

WORTH = {"knight": 3, "bishop": 3, "rook": 5, "queen": 9, "king": 0}


def holdings(position: Position):
    """What each piece on the board is worth to the mover."""
    for square, piece in position.pieces().items():
        worth = WORTH.get(piece.kind, 1)
        yield square, worth if piece.side == position.turn else -worth


def freedom(position: Position) -> float:
    """A tenth for each legal move."""
    return len(position.legal_moves()) / 10
