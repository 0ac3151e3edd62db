"""How many of a table's positions lie at each distance from the end."""

import math

from PySide6.QtCore import QEvent, QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from arena.gui import theme
from arena.gui.widgets.tables import LEFT, RIGHT
from arena.ticks import round_ticks
from arena.wording import count_text, plural
from engines.retrograde.entries import describe

_AXIS_WIDTH, _TEXT_HEIGHT = 40, 18


class Histogram(QWidget):
    chosen = Signal(int)
    """With the plies of a bar that was clicked, or reached with the arrow keys."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Positions by distance")
        self.setMinimumHeight(150)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.counts: tuple[int, ...] = ()
        self.marked: int | None = None
        self._is_logarithmic = False
        self._hovered: int | None = None

    def show_counts(self, counts: tuple[int, ...], marked: int | None) -> None:
        self.counts, self.marked, self._hovered = counts, marked, self._hovered if counts == self.counts else None
        self.update()

    def set_logarithmic(self, is_logarithmic: bool) -> None:
        self._is_logarithmic = is_logarithmic
        self.update()

    def column_of(self, plies: int) -> QRectF:
        plot = self._plot
        width = plot.width() / len(self.counts)
        return QRectF(plot.left() + plies * width, plot.top(), width, plot.height())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        plies = math.floor((event.position().x() - self._plot.left()) / self._plot.width() * len(self.counts))
        self._hovered = plies if 0 <= plies < len(self.counts) and self.counts[plies] else None
        self.setCursor(Qt.CursorShape.ArrowCursor if self._hovered is None else Qt.CursorShape.PointingHandCursor)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self._hovered is not None:
            self.chosen.emit(self._hovered)

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        filled, now = [plies for plies, count in enumerate(self.counts) if count], self.marked
        if event.key() == Qt.Key.Key_Right:
            further = [plies for plies in filled if now is None or plies > now]
        elif event.key() == Qt.Key.Key_Left:
            further = [plies for plies in reversed(filled) if now is None or plies < now]
        else:
            return super().keyPressEvent(event)
        return self.chosen.emit(further[0]) if further else None

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens = theme.tokens
        with QPainter(self) as painter:
            painter.setPen(QColor(tokens.muted))
            if not self.counts:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Build the table to see its distances.")
                return
            painter.setFont(theme.sized(self.font(), 11))
            ticks = self._ticks()
            for plies in {self.marked, self._hovered} & set(range(len(self.counts))):
                painter.fillRect(self.column_of(plies or 0), theme.tint(tokens.faint, 0.3))
            self._paint_axes(painter, ticks)
            self._paint_caption(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for plies, count in enumerate(self.counts):
                if count:
                    bar = self.column_of(plies)
                    bar.adjust(bar.width() / 10, 0, -bar.width() / 10, 0)
                    bar.setTop(min(bar.bottom() - 1, self._y(count, ticks[-1])))
                    painter.fillRect(bar, QColor(tokens.accent if plies % 2 else tokens.loss))

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_AXIS_WIDTH, _TEXT_HEIGHT + 8, -4, -_TEXT_HEIGHT)

    def _ticks(self) -> list[float]:
        if self._is_logarithmic:
            return [10.0**power for power in range(1, len(str(max(self.counts))) + 1)]
        return round_ticks(0, max(self.counts), 4)

    def _y(self, count: float, top: float) -> float:
        share = math.log1p(count) / math.log1p(top) if self._is_logarithmic else count / top
        return self._plot.bottom() - share * self._plot.height()

    def _paint_axes(self, painter: QPainter, ticks: list[float]) -> None:
        plot, last = self._plot, len(self.counts) - 1
        for tick in ticks:
            y = math.floor(self._y(tick, ticks[-1]))
            painter.setPen(QColor(theme.tokens.line))
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            painter.setPen(QColor(theme.tokens.muted))
            painter.drawText(QRectF(0, y - 8, _AXIS_WIDTH - 6, 16), RIGHT, count_text(tick).replace(".0", ""))
        for plies in {int(tick) for tick in round_ticks(0, last, 7) if tick <= last}:
            area = QRectF(self.column_of(plies).center().x() - 20, plot.bottom() + 2, 40, 16)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, str(plies))

    def _paint_caption(self, painter: QPainter) -> None:
        """The bar under the pointer, or else the legend."""
        area = QRectF(_AXIS_WIDTH, 0, self.width(), _TEXT_HEIGHT)
        if self._hovered is not None:
            text = f"{plural(self.counts[self._hovered], 'position')}: {describe(self._hovered + 1)}"
            painter.drawText(area, LEFT, text)
            return
        for text, colour in (("Mover wins (odd)", theme.tokens.accent), ("Mover loses (even)", theme.tokens.loss)):
            painter.fillRect(QRectF(area.left(), 5, 8, 8), QColor(colour))
            painter.drawText(area.translated(12, 0), LEFT, text)
            area.translate(painter.fontMetrics().horizontalAdvance(text) + 28, 0)
