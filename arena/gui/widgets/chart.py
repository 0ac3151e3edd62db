"""A line chart, light enough to stand on the first page that opens."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from arena.gui import theme
from arena.gui.widgets.tables import LEFT, RIGHT
from arena.ticks import round_ticks

_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)
_AXIS_WIDTH, _TEXT_HEIGHT, _SAMPLE_WIDTH = 48, 18, 20


class Series(NamedTuple):
    name: str
    points: Sequence[tuple[float, float]]
    errors: Sequence[float] = ()
    """With them, each point gets a dot, and a bar that reaches this far up and down."""


class Chart(QWidget):
    clicked = Signal(float)
    """With the x under the pointer."""

    def __init__(
        self, name: str, empty_text: str, *, has_x_axis: bool = True, counts_x: bool = True, shows_zero: bool = True
    ) -> None:
        """With `counts_x`, the x axis runs from 0 in whole numbers. `shows_zero` is about the y axis."""
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumHeight(80)
        self._empty_text = empty_text
        self._has_x_axis, self._counts_x, self._shows_zero = has_x_axis, counts_x, shows_zero
        self.levels: Sequence[float] = ()
        """Values of y that get a dashed line."""
        self.series: Sequence[Series] = ()
        self._format: Callable[[float], str] = str
        self._first_x, self._last_x = 0.0, 1.0
        self._marker: float | None = None
        self._plot = QRectF(0, 0, 1, 1)

    def plot(
        self, series: Sequence[Series], format: Callable[[float], str], last_x: float = 0, marker: float | None = None
    ) -> None:
        self.series, self._format, self._marker = series, format, marker
        ends = [point[0] for each in series if each.points for point in (each.points[0], each.points[-1])]
        if self._counts_x or not ends:
            self._first_x, self._last_x = 0.0, max(1.0, last_x, *ends)
        else:
            room = (max(ends) - min(ends)) / 16 or 1.0
            self._first_x, self._last_x = min(ends) - room, max(ends) + room
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self._plot.left()) / self._plot.width()
        self.clicked.emit(self._first_x + share * (self._last_x - self._first_x))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        values = [y for each in self.series for _, y in each.points]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.tokens.muted))
            if not values:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._empty_text)
                return
            painter.setFont(theme.sized(self.font(), 11))
            top = self._paint_legend(painter) + 8
            bottom = self.height() - (_TEXT_HEIGHT if self._has_x_axis else 8)
            self._plot = QRectF(_AXIS_WIDTH, top, max(1, self.width() - _AXIS_WIDTH - 12), max(1, bottom - top))
            values += [end for each in self.series for _, *ends in _bars(each) for end in ends]
            values += [*self.levels, *[0.0] * self._shows_zero]
            ticks = round_ticks(min(values), max(values), max(2, int(self._plot.height() / 40)))
            self._paint_axes(painter, ticks)
            for index, each in enumerate(self.series):
                points = [self._at(x, y, ticks) for x, y in each.points]
                painter.setPen(_pen(index))
                painter.drawPolyline(QPolygonF(points))
                if len(points) == 1:
                    painter.drawEllipse(points[0], 1.5, 1.5)
                self._paint_bars(painter, each, ticks)

    def _paint_bars(self, painter: QPainter, series: Series, ticks: list[float]) -> None:
        colour = painter.pen().color()
        painter.setPen(QPen(colour, 1.2))
        painter.setBrush(colour)
        for x, low, high in _bars(series):
            ends, cap = QLineF(self._at(x, low, ticks), self._at(x, high, ticks)), QPointF(4, 0)
            painter.drawLines([ends, *(QLineF(end - cap, end + cap) for end in (ends.p1(), ends.p2()))])
            painter.drawEllipse(ends.center(), 3, 3)
        painter.setBrush(Qt.BrushStyle.NoBrush)

    def _at(self, x: float, y: float, ticks: list[float]) -> QPointF:
        height = (y - ticks[0]) / (ticks[-1] - ticks[0]) * self._plot.height()
        width = (x - self._first_x) / (self._last_x - self._first_x) * self._plot.width()
        return QPointF(self._plot.left() + width, self._plot.bottom() - height)

    def _paint_legend(self, painter: QPainter) -> float:
        """Returns its height."""
        x, y = float(_AXIS_WIDTH), 0.0
        for index, each in enumerate(self.series):
            if not each.points:
                continue
            name = painter.fontMetrics().elidedText(each.name, Qt.TextElideMode.ElideMiddle, 180)
            width = _SAMPLE_WIDTH + painter.fontMetrics().horizontalAdvance(name) + 16
            if x + width > self.width() and x > _AXIS_WIDTH:
                x, y = _AXIS_WIDTH, y + _TEXT_HEIGHT
            painter.setPen(_pen(index))
            painter.drawLine(QLineF(x, y + _TEXT_HEIGHT / 2, x + _SAMPLE_WIDTH - 4, y + _TEXT_HEIGHT / 2))
            painter.setPen(QColor(theme.tokens.muted))
            painter.drawText(QRectF(x + _SAMPLE_WIDTH, y, width, _TEXT_HEIGHT), LEFT, name)
            x += width
        return y + _TEXT_HEIGHT

    def _paint_axes(self, painter: QPainter, ticks: list[float]) -> None:
        plot = self._plot
        for tick in ticks:
            y = math.floor(self._at(0, tick, ticks).y()) + 0.5
            painter.setPen(QColor(theme.tokens.line if tick else theme.tokens.faint))
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            painter.setPen(QColor(theme.tokens.muted))
            painter.drawText(QRectF(0, y - 8, _AXIS_WIDTH - 6, 16), RIGHT, self._format(tick))
        first, last = self._first_x, self._last_x
        for tick in round_ticks(first, last, max(2, int(plot.width() / 80))) if self._has_x_axis else ():
            if first <= tick <= last and (tick == int(tick) or not self._counts_x):
                area = QRectF(self._at(tick, 0, ticks).x() - 40, plot.bottom() + 2, 80, 16)
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, f"{tick:,.10g}")
        painter.setPen(QPen(QColor(theme.tokens.muted), 1, Qt.PenStyle.DashLine))
        for level in self.levels:
            painter.drawLine(QLineF(self._at(first, level, ticks), self._at(last, level, ticks)))
        if self._marker is not None:
            x = self._at(self._marker, 0, ticks).x()
            painter.setPen(QColor(theme.tokens.faint))
            painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()))


def signed(value: float) -> str:
    """A format for the ticks of an axis that runs both ways from zero."""
    return f"{value:+g}" if value else "0"


def _bars(series: Series) -> list[tuple[float, float, float]]:
    """(x, low, high)."""
    return [(x, y - error, y + error) for (x, y), error in zip(series.points, series.errors, strict=False)]


def _pen(index: int) -> QPen:
    return QPen(QColor(theme.SERIES[index % len(theme.SERIES)]), 1.8, _DASHES[index % len(_DASHES)])
