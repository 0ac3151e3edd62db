"""The evaluation through a game, with its marked moves and its phases. A click goes to that move."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from arena.gui import theme
from arena.gui.widgets.flow import MARK_COLOURS
from arena.review.model import JudgedMove, Mark
from engines.position import Side

_INSET = 6
_RADII = {Mark.INACCURACY: 2.5, Mark.MISTAKE: 3.5, Mark.BLUNDER: 4.5}


class ReviewGraph(QWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Evaluation graph")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.heights: Sequence[float | None] = ()
        self._judged: Sequence[JudgedMove] = ()
        self._colours: Mapping[Side, QColor] = {}
        self._marker: int | None = None

    def plot(
        self, heights: Sequence[float | None], judged: Sequence[JudgedMove], colours: Mapping[Side, QColor]
    ) -> None:
        """From -1 to 1 for `Side.FIRST`, after each number of plies."""
        self.heights, self._judged, self._colours = heights, judged, colours
        self.update()

    def set_marker(self, plies: int | None) -> None:
        self._marker = plies
        self.update()

    def point_of(self, plies: int, height: float = 0.0) -> QPointF:
        x = _INSET + plies / max(1, len(self.heights) - 1) * (self.width() - 2 * _INSET)
        return QPointF(x, self.height() / 2 - height * (self.height() / 2 - _INSET))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit(round((event.position().x() - _INSET) / (self.width() - 2 * _INSET) * (len(self.heights) - 1)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens, middle = theme.tokens, self.height() / 2
        points = [self.point_of(plies, height) for plies, height in enumerate(self.heights) if height is not None]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.tint(tokens.faint, 0.5))
            painter.drawRoundedRect(self.rect(), 6, 6)
            if not points:
                return
            area = QPainterPath()
            area.addPolygon(QPolygonF([QPointF(points[0].x(), middle), *points, QPointF(points[-1].x(), middle)]))
            for side, top in ((Side.FIRST, 0.0), (Side.SECOND, middle)):  # the leader's colour fills its lead
                painter.setClipRect(QRectF(0, top, self.width(), middle))
                painter.fillPath(area, self._colours[side])
            painter.setClipping(False)
            self._paint_phases(painter)
            painter.setPen(QPen(QColor(tokens.muted), 1.2))
            painter.drawPolyline(QPolygonF(points))
            if self._marker is not None:
                x = self.point_of(self._marker).x()
                painter.setPen(QPen(QColor(tokens.accent), 1.5))
                painter.drawLine(QLineF(x, 0, x, self.height()))
            painter.setPen(QPen(QColor(tokens.card), 1))
            for each in self._judged:
                if each.mark:
                    painter.setBrush(QColor(getattr(tokens, MARK_COLOURS[each.mark])))
                    centre = self.point_of(each.ply + 1, self.heights[each.ply + 1] or 0.0)
                    painter.drawEllipse(centre, _RADII[each.mark], _RADII[each.mark])

    def _paint_phases(self, painter: QPainter) -> None:
        starts = {each.phase: self.point_of(each.ply).x() for each in reversed(self._judged)}
        painter.setFont(theme.sized(self.font(), 10))
        right = float(self.width())
        for phase, left in sorted(starts.items(), key=lambda item: -item[1]):
            painter.setPen(theme.tint(theme.tokens.muted, 0.4))
            if left > _INSET:
                painter.drawLine(QLineF(left, 0, left, self.height()))
            painter.setPen(theme.tint(theme.tokens.text, 0.7))
            if painter.fontMetrics().horizontalAdvance(phase) + 8 < right - left:
                painter.drawText(QPointF(left + 4, 12), phase.capitalize())
            right = left
