"""A board on which pieces are put, moved and removed without regard to the rules."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from arena.gui.boards.view import BoardView
from engines.position import Piece, Position


class EditorBoard(BoardView):
    """The position editor's board.

    A click puts the brush's piece, or removes it. Dragging moves a piece, or paints where pieces do not move.
    """

    put = Signal(str, object)
    """With a square, and its new piece or None."""
    moved = Signal(str, str)

    def __init__(self, position: Position) -> None:
        super().__init__(position)
        self.brush: Piece | None = None
        self._origin: str | None = None
        self._stroke: list[Piece | None] = []
        """What the held button paints, if it does."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._origin, self._stroke = None, []
        if (square := self._target_at(event)) is None:
            return
        brush = self.brush if event.button() == Qt.MouseButton.LeftButton else None
        if brush and self.painter.drags and square in self.scene.pieces:
            self._origin = square
        else:
            piece = self._clicked(square, brush)
            self._stroke = [piece]
            self.put.emit(square, piece)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        square = self._target_at(event)
        if self._origin and (self.scene.dragged_to or square != self._origin):
            self.scene.entered, self.scene.dragged_to = (self._origin,), event.position()
            self.update()
        elif self._stroke and square and self.scene.pieces.get(square) != self._stroke[0]:
            self.put.emit(square, self._stroke[0])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        origin, square, was_dragged = self._origin, self._target_at(event), self.scene.dragged_to is not None
        self._origin, self._stroke = None, []
        self._select(())
        if origin is None:
            return
        if square is None:
            self.put.emit(origin, None)
        elif square != origin:
            self.moved.emit(origin, square)
        elif not was_dragged:
            self.put.emit(square, self._clicked(square, self.brush))

    def _target_at(self, event: QMouseEvent) -> str | None:
        return self.painter.target_at(event.position(), ())

    def _clicked(self, square: str, brush: Piece | None) -> Piece | None:
        return None if self.scene.pieces.get(square) == brush else brush
