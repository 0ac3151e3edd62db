"""An SPRT's log-likelihood ratio, as a gauge between its bounds."""

from PySide6.QtCore import QRectF

from arena.gui import theme
from arena.gui.widgets.chart import TEXT_HEIGHT, Chart
from arena.gui.widgets.plot import Axis, Frame, Plot
from arena.gui.widgets.tables import CENTRED, LEFT, RIGHT


class SprtGauge(Chart):
    def __init__(self) -> None:
        super().__init__("Log-likelihood ratio")
        self.setMinimumSize(200, 56)
        self.llr, self._bounds = 0.0, (-1.0, 1.0)

    def set(self, llr: float, bounds: tuple[float, float]) -> None:
        self.llr, self._bounds = llr, bounds
        self.setAccessibleDescription(f"{llr:.2f}, between {bounds[0]:.2f} and {bounds[1]:.2f}")
        self.update()

    def frame(self) -> Frame:
        return Frame(QRectF(2, self.height() / 2 - 5, self.width() - 4, 10), Axis(*self._bounds), Axis(0, 10))

    def draw(self, plot: Plot) -> None:
        (lower, upper), track, tokens = self._bounds, plot.frame.area, theme.tokens
        zero, now = (max(lower, min(upper, each)) for each in (0, self.llr))
        plot.panel(track, tokens.raised, 5)
        plot.bar((zero, 0), (now, 10), tokens.accent if self.llr > 0 else tokens.loss)
        plot.line([(now, -1.5), (now, 11.5)], tokens.text, 3)
        below = QRectF(track.left(), track.bottom() + 4, track.width(), TEXT_HEIGHT)
        plot.text(below, f"{lower:.2f} rejects", LEFT, size=13)
        plot.text(below, f"accepts {upper:.2f}", RIGHT, size=13)
        plot.text(below.translated(0, -38), f"LLR {self.llr:.2f}", CENTRED, tokens.text, 13)
