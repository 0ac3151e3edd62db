"""The figures of a two-player match, with the SPRT's log-likelihood ratio as a gauge between its bounds."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontDatabase, QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from arena.gui import theme
from arena.gui.widgets.parts import Elided, button, card, column, label, row
from arena.gui.widgets.tables import LEFT, RIGHT
from arena.tournament.standings import Standings
from arena.tournament.summary import match_summary, verdict_text


class Gauge(QWidget):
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


class MatchPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.verdict, self.gauge, self.summary = Elided(role="heading"), Gauge(), label(role="muted")
        self.summary.setFont(theme.sized(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont), 11))
        self.copy_button = button("Copy summary", lambda: QGuiApplication.clipboard().setText(self.summary.text()))
        top = row(self.verdict, self.copy_button, grow=self.verdict)
        self.setLayout(column(card(column(top, row(self.summary, self.gauge, grow=self.gauge, spacing=24), spacing=0))))

    def show_standings(self, standings: Standings) -> None:
        match = standings.match
        self.setVisible(match is not None)
        if match:
            self.verdict.setText(verdict_text(match))
            self.summary.setText("\n".join(match_summary(standings)))
            self.gauge.setVisible(match.test is not None)
            if match.test and match.llr is not None:
                self.gauge.set(match.llr, match.test.bounds)
