"""A bot that is only an evaluator. AlphaBeta does the searching and keeps the time, in any game."""

from arena import AlphaBeta, Position

WORTH = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9}
CORNERS = ("a1", "h1", "a8", "h8")


def evaluate(position: Position) -> float:
    """The mover's view. It is never asked about a finished game."""
    value = 0.1 * len(position.legal_moves())
    for square, piece in position.pieces().items():
        worth = 2 * (square in CORNERS) if piece.kind == "disc" else WORTH.get(piece.kind, 0)
        value += worth if piece.side == position.turn else -worth
    return value


class EvaluatorBot(AlphaBeta):
    def __init__(self) -> None:
        super().__init__(evaluate)
