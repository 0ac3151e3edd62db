"""A board that prints each move's distance where the move ends."""

from collections.abc import Sequence

from PySide6.QtGui import QMouseEvent

from arena.gui import theme
from arena.gui.boards.marks import Label, Marks
from arena.gui.boards.view import BoardView
from engines.game import Position
from engines.retrograde.oracle import Verdict, merit

_DRAWN = "#5f646c"


class DistanceBoard(BoardView):
    """A square shows the best of the moves that end there, or of the chosen piece's once one is picked up."""

    def __init__(self, position: Position) -> None:
        super().__init__(position)
        self._verdicts: Sequence[Verdict] = ()

    def show_verdicts(self, position: Position, verdicts: Sequence[Verdict], *, animate: bool) -> None:
        """The best first."""
        self._verdicts = verdicts
        self.show_position(position, position.legal_moves(), animate=animate)
        self._mark()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._mark()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._mark()

    def _mark(self) -> None:
        entered, tints, labels = self.scene.entered, {}, {}
        for verdict in reversed(self._verdicts):
            for route in self.painter.routes(self.scene.position, verdict.move):
                if route[: len(entered)] != entered:
                    continue
                target = route[min(max(1, len(entered)), len(route) - 1)]
                if len(entered) > 1 and target not in self.scene.pieces:  # a choice that is no square
                    continue
                score, is_best = verdict.score, merit(verdict) == merit(self._verdicts[0])
                text, colour = "?" if score is None else "=", _DRAWN
                if score and score.plies is not None:
                    text, colour = str(score), theme.LIGHT.accent if score.value > 0 else theme.LIGHT.loss
                tints[target] = theme.tint(colour, 0.95 if is_best else 0.55)
                labels[target] = Label(text, is_best)
        self.set_marks(Marks(tints, labels))
