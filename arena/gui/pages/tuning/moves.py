"""The legal moves, as the candidate ranks them, with what has changed against the baseline."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from arena.gui.pages.tuning.live_tab import depth_box
from arena.gui.pages.tuning.state import ViewState
from arena.gui.widgets.parts import Elided, Notice, column, row
from arena.gui.widgets.tables import Column, RowsTable
from arena.tuning.ranking import Ranking
from arena.tuning.wording import rank_change
from engines.position import Move, Position, Side
from engines.score import Score


class MoveRanking(QWidget):
    ranked = Signal()

    def __init__(self, view_state: ViewState) -> None:
        super().__init__()
        self.position = view_state.position
        self.ranking: Ranking | None = None
        self.heading, self.status, self.notice = Elided(role="heading"), Elided(role="muted"), Notice()
        columns = [
            Column("", lambda each: str(each.rank), 26, is_number=True, is_muted=True),
            Column("Move", lambda each: self.position.notation(each.move)),
            Column("Rank", lambda each: rank_change(each.rank, each.baseline_rank), 46, hint="Against the baseline"),
            Column("Now", lambda each: self._text_of(each.score), 68, is_number=True),
            Column("Base", lambda each: self._text_of(each.baseline_score), 68, is_number=True, is_muted=True),
        ]
        self.table = RowsTable("Ranked moves", columns, 22)
        self.table.clicked.connect(lambda _: self.table.clearSelection())
        self.table.opened.connect(lambda each: self._play_soon(view_state, each.move))
        top = row(self.heading, depth_box(view_state), grow=self.heading)
        self.setLayout(column(top, self.status, self.notice, self.table, grow=self.table, spacing=2))

    def clear(self, position: Position, status: str) -> None:
        self.table.show_rows(())
        self.position, self.ranking = position, None
        self.heading.setText(f"{position.game.side_names[position.turn]}’s moves")
        self.status.setText(status)
        self.notice.say()
        self.ranked.emit()

    def show_ranking(self, ranking: Ranking, *, is_final: bool) -> None:
        self.ranking = ranking
        now, was = (self.position.notation(move) for move in (ranking.moves[0].move, ranking.baseline_best))
        best = f"{now} is best, as in the baseline" if now == was else f"Best move changed: {now}, was {was}"
        self.status.setText(f"{best} · depth {ranking.depth}{'' if is_final else '…'}")
        self.notice.say()
        self.table.show_rows(ranking.moves)
        self.ranked.emit()

    def _play_soon(self, view_state: ViewState, move: Move) -> None:
        """A click may also activate its row, which playing the move removes."""
        position = self.position
        QTimer.singleShot(0, self, lambda: view_state.play(move) if view_state.position is position else None)

    def _text_of(self, score: Score) -> str:
        return str(score if self.position.turn is Side.FIRST else -score)
