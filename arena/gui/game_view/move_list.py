"""The moves of a game, a numbered pair on each row."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView

from arena.gui.game_view.line import GameLine
from arena.gui.widgets.tables import Column, RowsTable
from arena.wording import seconds_text
from engines.position import Side

_COLUMN_OF = {Side.FIRST: 2, Side.SECOND: 5}


class MoveList(RowsTable):
    chosen = Signal(int)
    """With the number of plies up to and including the chosen move."""

    def __init__(self) -> None:
        columns = [Column("", self._number, 32, is_number=True, is_muted=True)]
        for half in (0, 1):
            columns += [
                Column("", lambda row: "", 16),
                Column("", partial(self._cell, self.notation, half)),
                Column("", partial(self._cell, self._detail, half), is_number=True, is_muted=True),
            ]
        super().__init__("Moves", columns, row_height=24)
        self.horizontalHeader().hide()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.clicked.connect(self._choose)
        self.shows_scores = True
        self._line: GameLine | None = None
        self._offset = 0

    def show_line(self, line: GameLine, plies: int) -> None:
        self._line = line
        self._offset = int(line.mover(0) is Side.SECOND)
        self.show_rows(range((len(line.plies) + self._offset + 1) // 2))
        if plies:
            self.setCurrentIndex(self.source.index((plies - 1 + self._offset) // 2, _COLUMN_OF[line.mover(plies - 1)]))
            self.scrollTo(self.currentIndex())
        else:
            self.selectionModel().clear()
            self.scrollToTop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())

    def notation(self, ply: int) -> str:
        line = self._line
        return line.positions[ply].notation(line.plies[ply].move) if line and 0 <= ply < len(line.plies) else ""

    def _number(self, row: int) -> str:
        positions = self._line.positions if self._line else []
        ply = max(0, 2 * row - self._offset)
        return str(positions[ply].spoken_number()) if ply < len(positions) else ""

    def _cell(self, text_of: Callable[[int], str], half: int, row: int) -> str:
        return text_of(2 * row + half - self._offset)

    def _detail(self, ply: int) -> str:
        if self._line is None or not 0 <= ply < len(self._line.plies):
            return ""
        record = self._line.plies[ply]
        if record.source != "player":
            opening = "" if self._line.live.humans else "book"
            return {"opening": opening, "forced": "", "proposed": "overran"}[record.source]
        if self.shows_scores and (score := self._line.score_of(ply)):
            return str(score)
        if record.seconds and self._line.mover(ply) in self._line.live.humans:
            return f"{record.seconds:.1f} s"
        return seconds_text(record.seconds) if record.seconds else ""

    def _choose(self, index: QModelIndex) -> None:
        self.chosen.emit(2 * index.row() + (index.column() > 3) - self._offset + 1)
