"""A chart of the evaluation through a game, with its marked moves and its phases."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from arena.gui import theme
from arena.gui.widgets.chart import Chart
from arena.gui.widgets.flow import MARK_COLOURS
from arena.gui.widgets.plot import Axis, Frame, Plot, text_width
from arena.gui.widgets.tables import LEFT
from arena.review.model import JudgedMove, Mark
from engines.position import Side

_RADII = {Mark.INACCURACY: 2.5, Mark.MISTAKE: 3.5, Mark.BLUNDER: 4.5}


class ReviewGraph(Chart):
    """The graph of a review. An item is a number of plies."""

    def __init__(self) -> None:
        super().__init__("Evaluation graph")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.plot((), (), {})

    def plot(
        self, heights: Sequence[float | None], judged: Sequence[JudgedMove], colours: Mapping[Side, QColor]
    ) -> None:
        """From -1 to 1 for `Side.FIRST`, after each number of plies."""
        self.heights, self._judged, self._colours = heights, judged, colours
        self.update()

    def frame(self) -> Frame:
        return Frame(self.within(6, 6, 6, 6), Axis(0, max(1, len(self.heights) - 1)), Axis(-1, 1))

    def draw(self, plot: Plot) -> None:
        tokens, right = theme.tokens, float(self.width())
        full_height = plot.inset(plot.frame.area.adjusted(0, -6, 0, 6), plot.frame.y)
        plot.panel(QRectF(self.rect()), theme.tint(tokens.faint, 0.5), 6)
        if not (points := [(plies, height) for plies, height in enumerate(self.heights) if height is not None]):
            return
        plot.area(points, self._colours[Side.FIRST], self._colours[Side.SECOND])  # the leader's colour fills its lead
        starts = {each.phase: each.ply for each in reversed(self._judged)}
        for phase, ply in sorted(starts.items(), key=lambda item: -item[1]):
            left = plot.frame.at(ply, 0).x()
            if ply:
                full_height.rule(theme.tint(tokens.muted, 0.4), x=ply)
            if text_width(phase, 10) + 8 < right - left:
                plot.text(QRectF(left + 4, 0, right, 16), phase.capitalize(), LEFT, theme.tint(tokens.text, 0.7), 10)
            right = left
        plot.line(points, tokens.muted, 1.2)
        if self.marked is not None:
            full_height.rule(tokens.accent, 1.5, x=self.marked)
        for each in self._judged:
            if each.mark:
                point = each.ply + 1, self.heights[each.ply + 1] or 0.0
                plot.ring(point, _RADII[each.mark], tokens.card, 1, getattr(tokens, MARK_COLOURS[each.mark]))
