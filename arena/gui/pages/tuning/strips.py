"""Each term's course through a game, as a strip of its own."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from arena.gui import theme
from arena.gui.pages.tuning.heat import scale_for
from arena.gui.widgets.tables import LEFT, RIGHT
from arena.ticks import round_ticks
from arena.tuning.findings import Course, totals_of
from arena.tuning.wording import signed, title_of
from engines.score import HUNDREDTHS

_NAME, _NUMBER, _AXIS, _TWO_LINES, _LEAST_SCALE = 140, 54, 18, 36, 20


class Strips(QWidget):
    """Each has its own scale, or a queen would flatten all the rest."""

    chosen = Signal(int)
    """With a ply."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Course of each term")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.rows: list[tuple[str, Sequence[int], Sequence[int]]] = []
        """A title, and the candidate's and the baseline's values. The score is first."""
        self.ply = 0
        self._move_numbers: Sequence[int] = ()

    def show_course(self, course: Course | None, move_numbers: Sequence[int] = ()) -> None:
        new, old = (course.terms, course.baseline_terms) if course else ({}, {})
        self.rows = [(title_of(name), new.get(name, ()), old.get(name, ())) for name in new | old]
        self.rows[:0] = [("Score", totals_of(new), totals_of(old))] if self.rows else []
        self._move_numbers = move_numbers
        self.update()

    def show_ply(self, ply: int) -> None:
        self.ply = ply
        self.update()

    def x_of(self, ply: int) -> float:
        return _NAME + ply / self._last_ply * (self.width() - _NAME - _NUMBER)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - _NAME) / (self.width() - _NAME - _NUMBER)
        self.chosen.emit(round(max(0, min(1, share)) * self._last_ply))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.rows:
            with QPainter(self) as painter:
                painter.setPen(QColor(theme.tokens.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Each term’s course appears here.")
            return
        bottom = self.height() - _AXIS
        unit, top = bottom / (len(self.rows) + 1), 0.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, (title, new, old) in enumerate(self.rows):
                area = QRectF(0, top, self.width(), unit * (1 if index else 2))
                scale = scale_for((*new, *old), _LEAST_SCALE)
                self._paint_words(painter, area, title, new, scale, is_bold=not index)
                self._paint_curves(painter, area, new, old, scale)
                top = area.bottom()
            painter.setFont(theme.sized(self.font(), 11))
            painter.setPen(QColor(theme.tokens.muted))
            painter.drawText(QRectF(0, bottom, _NAME, _AXIS), LEFT, "Move")
            for number in round_ticks(0, max(self._move_numbers, default=1), max(2, self.width() // 90)):
                if number in self._move_numbers:
                    label = QRectF(self.x_of(self._move_numbers.index(int(number))) - 20, bottom, 40, _AXIS)
                    painter.drawText(label, Qt.AlignmentFlag.AlignCenter, f"{number:.0f}")
            x = self.x_of(min(self.ply, self._last_ply))
            painter.setPen(QPen(QColor(theme.tokens.text), 1))
            painter.drawLine(QLineF(x, 0, x, bottom))

    @property
    def _last_ply(self) -> int:
        return max(1, len(self._move_numbers) - 1)

    def _paint_words(
        self, painter: QPainter, area: QRectF, title: str, values: Sequence[int], scale: float, *, is_bold: bool
    ) -> None:
        painter.setFont(theme.sized(self.font(), 12, bold=is_bold))
        painter.setPen(QColor(theme.tokens.text))
        has_two_lines = area.height() >= _TWO_LINES
        title = painter.fontMetrics().elidedText(
            title, Qt.TextElideMode.ElideRight, _NAME - (6 if has_two_lines else 36)
        )
        painter.drawText(area.translated(0, -6 * has_two_lines), LEFT, title)
        painter.drawText(area, RIGHT, signed(values[self.ply]) if self.ply < len(values) else "–")
        painter.setFont(theme.sized(self.font(), 10))
        painter.setPen(QColor(theme.tokens.muted))
        beside = QRectF(0, area.top(), _NAME - 6, area.height())
        place = (area.translated(0, 7), LEFT) if has_two_lines else (beside, RIGHT)
        painter.drawText(*place, f"±{scale / HUNDREDTHS:g}")

    def _paint_curves(
        self, painter: QPainter, area: QRectF, new: Sequence[int], old: Sequence[int], scale: float
    ) -> None:
        tokens, middle, rise = theme.tokens, area.center().y(), (area.height() / 2 - 2) / scale
        left, right = self.x_of(0), self.x_of(self._last_ply)

        def points_of(values: Sequence[int]) -> list[QPointF]:
            step = (right - left) / self._last_ply
            return [QPointF(left + ply * step, middle - value * rise) for ply, value in enumerate(values)]

        painter.setPen(QColor(tokens.line))
        painter.drawLine(QLineF(left, middle, right, middle))
        painter.setPen(Qt.PenStyle.NoPen)
        outline = QPolygonF([QPointF(left, middle), *points_of(new), QPointF(right, middle)])
        for colour, top in ((tokens.accent, area.top()), (tokens.loss, middle)):
            painter.setClipRect(QRectF(0, top, area.width(), area.height() / 2))
            painter.setBrush(theme.tint(colour, 0.8))
            painter.drawPolygon(outline)
        painter.setClipping(False)
        if old != new:
            painter.setPen(QPen(QColor(tokens.text), 0))
            painter.drawPolyline(QPolygonF(points_of(old)))
