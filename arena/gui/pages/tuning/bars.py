"""Each term's part of the score as a bar, with the baseline's under it."""

from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from arena.gui import theme
from arena.gui.pages.tuning.heat import scale_for
from arena.gui.widgets.tables import LEFT, RIGHT
from arena.tuning.explanation import Explanation
from arena.tuning.wording import signed, title_of

_HEADING, _FOOT, _NUMBER, _LEAST_ROW, _USUAL_ROW = 18, 28, 60, 14, 24
_MOST_HEIGHT = 290


class TermBars(QWidget):
    chosen = Signal(object)
    """A term's name, or None for all of them."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Contributions of the terms")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.rows: dict[str, tuple[int | None, int | None]] = {}
        """By term, the candidate's and the baseline's value. None where it takes no part."""
        self.term: str | None = None
        self._row_height = _USUAL_ROW

    def show_explanations(self, both: tuple[Explanation, Explanation] | None, term: str | None = None) -> None:
        new, old = (both[0].terms, both[1].terms) if both else ({}, {})
        self.rows, self.term = {name: (new.get(name), old.get(name)) for name in (*new, *old)}, term
        if self.rows:
            room = (_MOST_HEIGHT - _HEADING - _FOOT) // len(self.rows)
            self._row_height = max(_LEAST_ROW, min(_USUAL_ROW, room))
            self.setFixedHeight(_HEADING + self._row_height * len(self.rows) + _FOOT)
        self.setAccessibleDescription(", ".join(f"{title_of(name)} {signed(value)}" for name, value in new.items()))
        self.update()

    def row_rect(self, index: int) -> QRectF:
        return QRectF(0, _HEADING + index * self._row_height, self.width(), self._row_height)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        hit = (name for index, name in enumerate(self.rows) if self.row_rect(index).contains(event.position()))
        name = next(hit, None)
        self.chosen.emit(None if name == self.term else name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}.get(event.key()):
            names = [None, *self.rows]
            self.chosen.emit(names[((names.index(self.term) if self.term in names else 0) + step) % len(names)])
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.rows:
            return
        tokens = theme.tokens
        name_width = min(150, self.width() * 0.37)
        span = QRectF(name_width + 4, 0, self.width() - name_width - 2 * _NUMBER - 8, 0)
        scale = scale_for((value or 0 for pair in self.rows.values() for value in pair), 10)
        with QPainter(self) as painter:
            painter.setFont(theme.sized(self.font(), 11))
            painter.setPen(QColor(tokens.muted))
            self._numbers(painter, QRectF(0, 0, self.width(), _HEADING - 2), "Now", "Base", tokens.muted)
            painter.setFont(theme.sized(self.font(), 12))
            for index, (name, (new, old)) in enumerate(self.rows.items()):
                row = self.row_rect(index)
                if name == self.term:
                    painter.fillRect(row, QColor(tokens.selected))
                painter.setPen(QColor(tokens.faint if new is None else tokens.text))
                title = painter.fontMetrics().elidedText(title_of(name), Qt.TextElideMode.ElideRight, int(name_width))
                painter.drawText(row.adjusted(4, 0, 0, 0), LEFT, title)
                texts = ("off" if value is None else signed(value) for value in (new, old))
                self._numbers(painter, row, next(texts), next(texts), tokens.text)
                thick, middle = round(row.height() * 0.42), span.center().x()
                top = row.top() + (row.height() - thick - 4) // 2
                for value, y, height, colour in (
                    (new, top, thick, tokens.accent if (new or 0) > 0 else tokens.loss),
                    (old, top + thick + 1, 3, tokens.faint),
                ):
                    bar = QRectF(middle, y, (value or 0) / scale * span.width() / 2, height)
                    painter.fillRect(bar.normalized(), QColor(colour))
            self._paint_sum(painter, span.center().x())

    def _paint_sum(self, painter: QPainter, middle: float) -> None:
        tokens, top = theme.tokens, self.height() - _FOOT + 3
        painter.setPen(QColor(tokens.accent if self.hasFocus() else tokens.line))
        painter.drawLines([QLineF(middle, _HEADING, middle, top), QLineF(0, top, self.width(), top)])
        foot = QRectF(4, top + 1, self.width() - 4, _FOOT - 4)
        new, old = (sum(value or 0 for value in side) for side in zip(*self.rows.values(), strict=True))
        painter.setFont(theme.sized(self.font(), 13, bold=True))
        painter.setPen(QColor(tokens.text))
        painter.drawText(foot, LEFT, "Score")
        self._numbers(painter, foot, signed(new), signed(old), tokens.text)

    def _numbers(self, painter: QPainter, row: QRectF, new: str, old: str, colour: str) -> None:
        painter.setPen(QColor(colour))
        painter.drawText(row.adjusted(0, 0, -_NUMBER - 4, 0), RIGHT, new)
        painter.setPen(QColor(theme.tokens.muted))
        painter.drawText(row.adjusted(0, 0, -4, 0), RIGHT, old)
