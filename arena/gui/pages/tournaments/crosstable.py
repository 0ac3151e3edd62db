"""Who scored what against whom: the crosstable, or a knockout's bracket."""

import itertools

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from arena.gui import theme
from arena.gui.widgets.parts import tooltip
from arena.gui.widgets.tables import DISPLAY, LEFT, RIGHT, TOOLTIP, TOP, Index, plain_table
from arena.tournament.schedules.knockout import Tie
from arena.tournament.standings import PlayerStanding, Standings
from arena.wording import points_text

_MAX_NAME = 24
_MAX_ROOMY = 8
"""With more players a cell shows the points alone, so that a class fits the page."""
_BOX_WIDTH, _BOX_HEIGHT, _COLUMN_GAP, _ROW_GAP = 184, 52, 40, 12


class _CrossModel(QAbstractTableModel):
    standings: Standings | None = None
    players: tuple[PlayerStanding, ...] = ()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.players)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.players)

    def data(self, index: Index, role: int = DISPLAY) -> object:
        if role == DISPLAY:
            return self.cell(index.row(), index.column())[0]
        if role != TOOLTIP or self.standings is None:
            return None
        player, opponent = self.players[index.row()], self.players[index.column()]
        balance = self.standings.between(player.seat, opponent.seat)
        if balance is None:
            return None
        return tooltip(f"{player.name} against {opponent.name}: +{balance.wins} ={balance.draws} −{balance.losses}")

    def cell(self, row: int, column: int) -> tuple[str, QColor | None]:
        """Its text and its tint."""
        if row == column:
            return "", QColor(theme.tokens.raised)
        balance = self.standings.between(self.players[row].seat, self.players[column].seat) if self.standings else None
        if balance is None:
            return "", None
        lead = 2 * balance.points / balance.games - 1
        text = points_text(balance.points) + f" / {balance.games}" * (len(self.players) <= _MAX_ROOMY)
        return text, theme.tint(theme.tokens.accent if lead > 0 else theme.tokens.loss, 0.5 * abs(lead))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if role != DISPLAY:
            return tooltip(self.players[section].name) if role == TOOLTIP else None
        name = self.players[section].name
        if orientation == Qt.Orientation.Horizontal:
            return name[:10] if len(self.players) <= _MAX_ROOMY else str(section + 1)
        return f"{section + 1}  {name[:_MAX_NAME]}{'…' * (len(name) > _MAX_NAME)}  "


def _sections(header: QHeaderView, start: int, end: int) -> list[tuple[int, int, int]]:
    """The number, position and size of each section between two pixels."""
    first, last = header.logicalIndexAt(start), header.logicalIndexAt(end)
    numbers = range(first, header.count() if last < 0 else last + 1) if first >= 0 else ()
    return [(number, header.sectionViewportPosition(number), header.sectionSize(number)) for number in numbers]


class Crosstable(QTableView):
    """A grid of each player's score against each other player."""

    opened = Signal(int, int)
    """With the two seats of a cell."""

    def __init__(self) -> None:
        super().__init__()
        self._model = _CrossModel(self)
        self.setModel(self._model)
        plain_table(self, "Crosstable", 20)
        self.verticalHeader().show()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for signal in (self.clicked, self.activated):
            signal.connect(self._open)

    def show_standings(self, standings: Standings) -> None:
        model, players = self._model, tuple(player for player in standings.players if player.problem is None)
        if len(players) != len(model.players):
            model.beginResetModel()
            model.standings, model.players = standings, players
            model.endResetModel()
        model.standings, model.players = standings, players
        self._fit_cells()
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_cells()

    def paintEvent(self, event: QPaintEvent) -> None:
        """The view's own painting calls the model seven times a cell, which is too slow for a class."""
        area = event.rect()
        rows = _sections(self.verticalHeader(), area.top(), area.bottom())
        columns = _sections(self.horizontalHeader(), area.left(), area.right())
        selected = {(index.row(), index.column()) for index in self.selectedIndexes()}
        centred = Qt.AlignmentFlag.AlignCenter.value
        with QPainter(self.viewport()) as painter:
            painter.setPen(QColor(theme.tokens.text))
            for (row, top, height), (column, left, width) in itertools.product(rows, columns):
                box = QRect(left, top, width - 1, height - 1)
                text, tint = self._model.cell(row, column)
                if tint is not None:
                    painter.fillRect(box, tint)
                painter.drawText(box, centred, text)
                if (row, column) in selected:
                    painter.drawRect(box.adjusted(0, 0, -1, -1))

    def _fit_cells(self) -> None:
        if not (standings := self._model.standings):
            return
        count = max(1, len(self._model.players))
        most = max(map(sum, standings.crosstable.values()), default=1)
        needed = self.fontMetrics().horizontalAdvance(max(f"{most - 1}½", str(count), key=len)) + 10
        room = self.width() - self.verticalHeader().sizeHint().width() - self.verticalScrollBar().sizeHint().width()
        self.horizontalHeader().setDefaultSectionSize(
            96 if count <= _MAX_ROOMY else min(56, max(needed, room // count))
        )
        room = self.height() - self.horizontalHeader().sizeHint().height()
        self.verticalHeader().setDefaultSectionSize(min(36, max(20, room // count)))

    def _open(self, index: QModelIndex) -> None:
        self.opened.emit(self._model.players[index.row()].seat, self._model.players[index.column()].seat)


class Bracket(QWidget):
    """A drawing of a knockout's rounds."""

    opened = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Bracket")
        self._rounds: list[list[Tie]] = []
        self._names: dict[int, str] = {}

    def show_standings(self, standings: Standings) -> None:
        self._rounds, self._names = standings.bracket or [], standings.names()
        ties = len(self._rounds[0]) if self._rounds else 0
        self.setMinimumSize(len(self._rounds) * (_BOX_WIDTH + _COLUMN_GAP), ties * (_BOX_HEIGHT + _ROW_GAP))
        self.update()

    def box(self, round: int, index: int) -> QRectF:
        middle = (index + 0.5) * 2**round * (_BOX_HEIGHT + _ROW_GAP)
        return QRectF(round * (_BOX_WIDTH + _COLUMN_GAP) + 0.5, middle - _BOX_HEIGHT / 2 + 0.5, _BOX_WIDTH, _BOX_HEIGHT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for number, ties in enumerate(self._rounds):
            for index, tie in enumerate(ties):
                if tie.pairings and self.box(number, index).contains(event.position()):
                    self.opened.emit(*tie.seats)

    def paintEvent(self, event: QPaintEvent) -> None:
        with theme.smooth_painter(self) as painter:
            for number, ties in enumerate(self._rounds):
                for index, tie in enumerate(ties):
                    box = self.box(number, index)
                    painter.setPen(QColor(theme.tokens.faint))
                    if number + 1 < len(self._rounds):
                        x, y, next_y = box.right(), box.center().y(), self.box(number + 1, index // 2).center().y()
                        bend = x + _COLUMN_GAP / 2
                        corners = (x, y), (bend, y), (bend, next_y), (x + _COLUMN_GAP, next_y)
                        painter.drawPolyline(QPolygonF([QPointF(*corner) for corner in corners]))
                    if box.intersects(QRectF(event.rect())):
                        self._paint_tie(painter, box, tie, "bye" if number == 0 else "")

    def _paint_tie(self, painter: QPainter, box: QRectF, tie: Tie, nobody: str) -> None:
        painter.setPen(QColor(theme.tokens.line))
        painter.setBrush(QColor(theme.tokens.window))
        painter.drawRoundedRect(box, 6, 6)
        for half, (seat, points) in enumerate(zip(tie.seats, tie.points, strict=True)):
            won = seat is not None and seat == tie.winner
            area = QRectF(box.left() + 10, box.top() + 3 + half * 23, box.width() - 20, 23)
            painter.setFont(theme.sized(self.font(), 13, bold=won))
            painter.setPen(QColor(theme.tokens.text if won or tie.winner is None else theme.tokens.muted))
            name = nobody if seat is None else self._names[seat]
            painter.drawText(area, LEFT, painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 128))
            if tie.pairings:
                painter.drawText(area, RIGHT, points_text(points))
