"""A board that prints each move's distance where the move ends."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen

from arena.gui import theme
from arena.gui.boards.view import BoardView
from engines.position import Position
from engines.retrograde.prober import RankedMove, merit

_WON, _DRAWN, _LOST = theme.LIGHT.accent, "#5f646c", "#b85c00"


def badge_text(verdict: RankedMove) -> str:
    return "?" if verdict.score is None else "=" if verdict.score.plies is None else str(verdict.score)


class DistanceBoard(BoardView):
    def __init__(self, position: Position) -> None:
        super().__init__(position)
        self._verdicts: Sequence[RankedMove] = ()

    def show_verdicts(self, position: Position, verdicts: Sequence[RankedMove], *, animate: bool) -> None:
        """The best first."""
        self._verdicts = verdicts
        self.show_position(position, position.legal_moves(), animate=animate)
        self.update()

    def badges(self) -> dict[str, RankedMove]:
        """For each square, the best of the moves that end there and agree with the clicks so far."""
        scene, badges = self.scene, {}
        clicks = len(scene.entered)
        for verdict in reversed(self._verdicts):
            for route in self.painter.routes(scene.position, verdict.move):
                target = route[min(max(1, clicks), len(route) - 1)]
                if route[:clicks] == scene.entered:
                    badges[target] = verdict
        return badges

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.scene.progress < 1:
            return
        with theme.smooth_painter(self) as painter:
            for target, verdict in self.badges().items():
                self._paint_badge(painter, target, verdict)

    def _paint_badge(self, painter: QPainter, target: str, verdict: RankedMove) -> None:
        """The best moves' are outlined. One that would hide a piece moves up."""
        square, text = self.painter.target_rect(target, self.scene.entered), badge_text(verdict)
        value, is_best = verdict.score.value if verdict.score else 0, merit(verdict) == merit(self._verdicts[0])
        painter.setFont(theme.sized(self.font(), square.height() * 0.23, bold=True))
        height = square.height() * 0.38
        badge = QRectF(0, 0, max(height, painter.fontMetrics().horizontalAdvance(text) + height / 2), height)
        badge.moveCenter(square.center())
        if target in self.scene.pieces or len(self.scene.entered) > 1:
            badge.moveTop(square.top() + 1)
        painter.setPen(QPen(QColor("#ffffff"), 2) if is_best else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QColor(_WON if value > 0 else _LOST if value < 0 else _DRAWN))
        painter.drawRoundedRect(badge, height / 2, height / 2)
        theme.inked(painter, "#ffffff").drawText(badge, Qt.AlignmentFlag.AlignCenter, text)
