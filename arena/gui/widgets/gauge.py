"""An SPRT's log-likelihood ratio, as a gauge between its bounds."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from arena.gui import theme
from arena.gui.widgets.tables import LEFT, RIGHT


class SprtGauge(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Log-likelihood ratio")
        self.setMinimumSize(200, 56)
        self.llr, self._bounds = 0.0, (-1.0, 1.0)

    def set(self, llr: float, bounds: tuple[float, float]) -> None:
        self.llr, self._bounds = llr, bounds
        self.setAccessibleDescription(f"{llr:.2f}, between {bounds[0]:.2f} and {bounds[1]:.2f}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        (lower, upper), track = self._bounds, QRectF(2, self.height() / 2 - 5, self.width() - 4, 10)
        zero, now = (
            track.width() * (max(lower, min(upper, each)) - lower) / (upper - lower) + 2 for each in (0, self.llr)
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.tokens.raised))
            painter.drawRoundedRect(track, 5, 5)
            colour = QColor(theme.tokens.accent if self.llr > 0 else theme.tokens.loss)
            painter.fillRect(QRectF(min(zero, now), track.top(), abs(now - zero), track.height()), colour)
            painter.fillRect(QRectF(now - 1.5, track.top() - 3, 3, track.height() + 6), QColor(theme.tokens.text))
            painter.setPen(QColor(theme.tokens.muted))
            below = QRectF(track.left(), track.bottom() + 4, track.width(), 18)
            painter.drawText(below, LEFT, f"{lower:.2f} rejects")
            painter.drawText(below, RIGHT, f"accepts {upper:.2f}")
            painter.setPen(QColor(theme.tokens.text))
            painter.drawText(below.translated(0, -38), Qt.AlignmentFlag.AlignCenter, f"LLR {self.llr:.2f}")
