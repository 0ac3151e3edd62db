"""Nodes against depth, as curves and as figures."""

import math
from functools import partial

from PySide6.QtWidgets import QFrame

from arena.gui.widgets.line_chart import LineChart, Series
from arena.gui.widgets.parts import column, label, padded, row
from arena.gui.widgets.tables import Column, RowsTable
from arena.lab.trees.growth import Growth
from arena.wording import count_text

_DEPTHS_LISTED = 3
_FIGURE_WIDTH, _NAME_WIDTH = 80, 136


class GrowthView(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.growth = Growth({}, "")
        self.chart = LineChart("Nodes against depth", "")
        self.note = label(role="muted", wrap=True)
        self._first_depth = 0
        self.table = RowsTable("Nodes at each depth", self._columns())
        self.table.setFixedWidth(_NAME_WIDTH + _DEPTHS_LISTED * _FIGURE_WIDTH)
        body = row(self.chart, self.table, grow=self.chart, spacing=24)
        heading = label("Nodes against depth, on a logarithmic scale", "heading")
        self.setLayout(padded(column(heading, body, self.note, grow=body), 12))

    def show_growth(self, growth: Growth) -> None:
        self.growth = growth
        series = [
            Series(name, [(depth, math.log10(count)) for depth, count in enumerate(counts) if count > 0])
            for name, counts in growth.curves.items()
        ]
        self.chart.plot(series, lambda power: count_text(10**power))
        self.note.setText(growth.note)
        self._first_depth = max(1, max(map(len, growth.curves.values()), default=0) - _DEPTHS_LISTED)
        self.table.source.columns = self._columns()
        self.table.horizontalHeader().viewport().update()
        self.table.show_rows(list(growth.curves.items()))

    def _columns(self) -> list[Column]:
        depths = range(self._first_depth, self._first_depth + _DEPTHS_LISTED)
        figures = (Column(f"Depth {depth}", partial(_figure, depth), _FIGURE_WIDTH, is_number=True) for depth in depths)
        return [Column("", lambda curve: curve[0]), *figures]


def _figure(depth: int, curve: tuple[str, list[int]]) -> str:
    return f"{curve[1][depth]:,}" if depth < len(curve[1]) else "–"
