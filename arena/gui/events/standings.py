"""The standings, with each rating's interval drawn as a bar, and the table of players' statistics."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from arena.gui import theme
from arena.gui.tables import Column, Index, Table
from arena.match.wording import points_text
from arena.tournament import summary
from arena.tournament.standings import PlayerStanding, Standings


def _number(heading: str, width: int, hint: str = "") -> Column:
    return Column(heading, summary.CELLS[heading], width, is_number=True, hint=hint)


class StandingsTable(Table):
    def __init__(self) -> None:
        columns = [
            _number("#", 32),
            Column("", lambda player: "", 16),
            Column("Player", lambda player: player.name),
            *(_number(heading, 56) for heading in ("Games", "Won", "Drawn", "Lost")),
            Column("Points", lambda player: points_text(player.points), 64, is_number=True),
            _number("Bye", 48, "Points for byes, which count towards the rank"),
            _number("Tie-break", 72),
            _number("Margin", 64, "The sum of the final margins"),
            _number("Elo", 56),
            _number("±", 48, "Half the width of the 95% interval, which the bar shows"),
            Column("", lambda player: f"  Cannot start: {player.cause}" if player.problem else "", is_muted=True),
        ]
        super().__init__("Standings", columns)
        self._bars = _IntervalBars(self)
        self.setItemDelegateForColumn(len(columns) - 1, self._bars)

    def show_standings(self, standings: Standings) -> None:
        players = standings.players
        ends = [each.elo + way * (each.elo_error or 0) for each in players if each.elo is not None for way in (-1, 1)]
        self._bars.span = min(ends, default=0.0), max(ends, default=0.0)
        self.show_rows(players)
        self.show_column("Bye", any(player.byes for player in players))
        self.show_column("Tie-break", standings.tie_break_name is not None)
        self.show_column("Margin", any(player.margin is not None for player in players))


class _IntervalBars(QStyledItemDelegate):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._source = table.source
        self.span = 0.0, 0.0

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        player: PlayerStanding = self._source.rows[index.row()]
        (low, high), area = self.span, QRectF(option.rect).adjusted(20, 0, -8, 0)
        if player.elo is None or player.elo_error is None or high <= low:
            return

        def x_of(elo: float) -> float:
            return area.left() + (elo - low) / (high - low) * area.width()

        middle = area.center().y()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.tokens.line))
        painter.drawLine(QLineF(area.left(), middle, area.right(), middle))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.tint(theme.tokens.accent, 0.4))
        left, right = x_of(player.elo - player.elo_error), x_of(player.elo + player.elo_error)
        painter.drawRoundedRect(QRectF(left, middle - 4, right - left, 8), 4, 4)
        painter.setBrush(QColor(theme.tokens.accent))
        painter.drawEllipse(QPointF(x_of(player.elo), middle), 5, 5)
        painter.restore()


def statistics_table() -> Table:
    return Table(
        "Players' statistics",
        [
            Column("Player", lambda player: player.name),
            _number("Depth", 72, "The mean depth of its searches"),
            _number("Nodes/s", 88),
            _number("Time", 72, "The share of its time that it used"),
            _number("As first", 96, "Points and games with the side that begins"),
            _number("As second", 96),
            Column("Forfeits", summary.CELLS["Forfeits"], is_number=True),
        ],
    )
