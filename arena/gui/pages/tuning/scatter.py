"""The evaluation of each position of a set, against the truth."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from arena.gui import theme
from arena.gui.widgets.tables import RIGHT
from arena.ticks import round_ticks
from arena.tuning.findings import Comparison
from engines.game import Game
from engines.position import Side

_LEFT, _BOTTOM, _REACH, _JITTER = 52, 38, 12, 0.22
_CENTRED = Qt.AlignmentFlag.AlignCenter


class Scatter(QWidget):
    chosen = Signal(int)
    """With the index of a position."""
    hovered = Signal(int)

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.setAccessibleName("Evaluation against the truth")
        self.setMouseTracking(True)
        self._game = game
        self.comparison: Comparison | None = None
        self.points: dict[int, QPointF] = {}
        """By position, as last drawn."""
        self.marked: int | None = None

    def show_comparison(self, comparison: Comparison | None) -> None:
        self.comparison, self.points = comparison, self.points if comparison else {}
        self.update()

    def mark(self, index: int | None) -> None:
        self.marked = index
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._nearest(event.position())) is not None:
            self.chosen.emit(index)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self._nearest(event.position())
        self.setCursor(Qt.CursorShape.ArrowCursor if index is None else Qt.CursorShape.PointingHandCursor)
        if index is not None and index != self.marked:
            self.hovered.emit(index)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (found := self.comparison):
            return
        tokens = theme.tokens
        plot = QRectF(_LEFT, 8, self.width() - _LEFT - 12, self.height() - _BOTTOM - 8)
        # Neither a few wild values nor the moving slider should set the scale.
        sizes = sorted(map(abs, found.baseline_values)), sorted(map(abs, found.values))
        reach = max(self._game.decisive_lead / 3, *(each[len(each) * 98 // 100] for each in sizes))
        if found.slope:
            reach = min(reach, 5 / found.slope)
        else:
            reach = max([reach, *(abs(truth) for truth in found.truths if truth is not None)])
        ticks = round_ticks(-reach, reach, 7)
        low, high = (-_JITTER, 1 + _JITTER) if found.slope else (ticks[0], ticks[-1])

        def at(value: float, truth: float) -> QPointF:
            across = max(0, min(1, (value - ticks[0]) / (ticks[-1] - ticks[0])))
            return QPointF(
                plot.left() + across * plot.width(), plot.bottom() - (truth - low) / (high - low) * plot.height()
            )

        # Results are only three, so each position gets a height of its own around its result.
        heights = {
            index: truth + (_JITTER * (index * 0.618034 % 1 - 0.5) if found.slope else 0)
            for index, truth in enumerate(found.truths)
            if truth is not None
        }
        self.points = {index: at(found.values[index], height) for index, height in heights.items()}
        with QPainter(self) as painter:
            levels = {0.0: "0", 0.5: "½", 1.0: "1"} if found.slope else {tick: f"{tick:g}" for tick in ticks}
            across = {at(tick, low).x(): f"{tick:g}" for tick in ticks}
            self._paint_axes(painter, plot, across, {at(0, level).y(): text for level, text in levels.items()}, found)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            steps = [ticks[0] + (ticks[-1] - ticks[0]) * step / 60 for step in range(61)]
            ideal = (at(x, (1 + math.tanh(found.slope * x / 2)) / 2 if found.slope else x) for x in steps)
            painter.setPen(QPen(QColor(tokens.muted), 1.2, Qt.PenStyle.DashLine))
            painter.drawPolyline(QPolygonF(list(ideal)))
            if found.values != found.baseline_values:
                old = [at(found.baseline_values[index], height) for index, height in heights.items()]
                _dots(painter, old, theme.tint(tokens.faint, 0.5), 3.5)
            _dots(painter, list(self.points.values()), theme.tint(tokens.accent, 0.6), 5.5)
            if self.marked in self.points:
                painter.setPen(QPen(QColor(tokens.text), 1.5))
                painter.drawEllipse(self.points[self.marked], 6, 6)

    def _paint_axes(
        self, painter: QPainter, plot: QRectF, across: dict[float, str], up: dict[float, str], found: Comparison
    ) -> None:
        painter.setFont(theme.sized(self.font(), 11))
        painter.setPen(theme.tint(theme.tokens.line, 0.7))
        painter.drawLines([QLineF(x, plot.top(), x, plot.bottom()) for x in across])
        painter.drawLines([QLineF(plot.left(), y, plot.right(), y) for y in up])
        painter.setPen(QColor(theme.tokens.muted))
        for x, text in across.items():
            painter.drawText(QRectF(x - 30, plot.bottom() + 2, 60, 16), _CENTRED, text)
        for y, text in up.items():
            painter.drawText(QRectF(0, y - 8, _LEFT - 6, 16), RIGHT, text)
        side, unit = self._game.side_names[Side.FIRST], self._game.unit
        below = QRectF(plot.left(), plot.bottom() + 20, plot.width(), 16)
        painter.drawText(below, _CENTRED, f"Evaluation, in {unit} for {side}")
        truth = "Deep search" if found.reference == "search" else "Result"
        painter.rotate(-90)
        beside = QRectF(-plot.bottom(), 0, plot.height(), 16)
        painter.drawText(beside, _CENTRED, f"{truth}, in {'points' if found.slope else unit} for {side}")
        painter.resetTransform()

    def _nearest(self, point: QPointF) -> int | None:
        distances = {index: (each - point).manhattanLength() for index, each in self.points.items()}
        nearest = min(distances, key=distances.__getitem__, default=None)
        return nearest if nearest is not None and distances[nearest] <= _REACH else None


def _dots(painter: QPainter, points: list[QPointF], colour: QColor, size: float) -> None:
    painter.setPen(QPen(colour, size, c=Qt.PenCapStyle.RoundCap))
    painter.drawPoints(QPolygonF(points))
