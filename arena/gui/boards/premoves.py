"""Moves that are entered before the opponent has moved."""

from PySide6.QtGui import QPainter

from arena.gui.boards.painter import BoardPainter, GridPainter, Route
from arena.gui.theme import tint
from engines.position import Position

_PREMOVE = "#2a3f9e"


def premove_routes(board: BoardPainter, position: Position) -> set[Route]:
    """The clicks of every move that some reply would allow: a piece and its goal, or an empty square."""
    if not (board.drags or isinstance(board, GridPainter)):  # its targets may change with the position
        return set()
    replies = map(position.play, position.legal_moves())
    allowed = {move: after for after in replies for move in after.legal_moves()}
    routes = [route for move, after in allowed.items() for route in board.routes(after, move)]
    pieces = position.pieces()
    own = {square for square, piece in pieces.items() if piece.side is not position.turn}
    return {route[:2] if route[0] in own else route[:1] for route in routes}


def paint_premove(painter: QPainter, board: BoardPainter, route: Route) -> None:
    for target in route:
        board.fill_target(painter, target, tint(_PREMOVE, 0.45))
