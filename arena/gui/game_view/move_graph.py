"""Score, depth, time or nodes through a game, for both players. A click goes to that move."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from arena.gui.game_view.line import GameLine
from arena.gui.widgets.line_chart import LineChart, Series, signed
from arena.gui.widgets.parts import Elided, Segments, column, row
from arena.gui.widgets.tables import RIGHT
from arena.wording import count_text, short_seconds
from engines.position import Side

_FORMATS: dict[str, Callable[[float], str]] = {
    "Score": signed,
    "Depth": "{:g}".format,
    "Time": short_seconds,
    "Nodes": count_text,
}


class MoveGraph(QWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.measures = Segments("What the graph shows", list(_FORMATS))
        self.chart = LineChart("Graph of the game", "The graph appears as the players think.", has_x_axis=False)
        self.chart.setMinimumHeight(48)  # its card is lower than a chart in a small window
        self._unit = Elided(role="muted")
        self._unit.setAlignment(RIGHT)
        self._shown: tuple[GameLine, int] | None = None
        self.setLayout(column(row(self.measures, self._unit, grow=self._unit), self.chart, grow=self.chart, spacing=4))
        self.measures.chosen.connect(lambda: self._shown and self.show_line(*self._shown))
        self.chart.chosen.connect(self.chosen)

    def show_line(self, line: GameLine, plies: int) -> None:
        self._shown = line, plies
        measure = list(_FORMATS)[self.measures.index]
        points: dict[Side, list[tuple[float, float]]] = {side: [] for side in Side}
        for ply in range(len(line.plies)):
            if (value := _value(line, ply, measure)) is not None:
                points[line.mover(ply)].append((ply + 1, value))
        series = [Series(line.live.names[side], points[side]) for side in Side]
        self.chart.plot(series, _FORMATS[measure], max(len(line.plies), 20), plies)
        caption = f"Own view, in {line.game.unit} for {line.game.side_names[Side.FIRST]}"
        self._unit.setText(caption if measure == "Score" else "")


def _value(line: GameLine, ply: int, measure: str) -> float | None:
    record = line.plies[ply]
    if measure == "Time":
        return record.seconds if record.was_chosen else None
    if record.info is None or measure != "Score":
        return None if record.info is None else record.info.depth if measure == "Depth" else record.info.nodes
    if (score := line.score_of(ply)) is None:
        return None
    limit = line.game.max_margin or 10 / 3 * line.game.decisive_lead  # a mate would flatten the rest
    return max(-limit, min(limit, score.value))
