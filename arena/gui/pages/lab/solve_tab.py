"""The tab that proves a position's result, and walks through its strategy."""

from arena.gui.boards.marks import Arrow, Marks
from arena.gui.boards.view import BoardView
from arena.gui.page import Page, SharedState
from arena.gui.pages.lab.busy_strip import BusyStrip, LaidOutTrace
from arena.gui.pages.lab.explorer import Explorer
from arena.gui.pages.lab.picker import PositionPicker
from arena.gui.pages.lab.pictures import BoardIllustrator
from arena.gui.widgets.parts import Elided, Notice, button, card, column, combo, fixed, icon_button, label, row
from arena.gui.widgets.tables import Column, RowsTable
from arena.lab.solving.tasks import FindExample, MoveSolved, Solve, Solved
from arena.lab.trees.tree import Recipe
from engines.errors import Failure
from engines.position import Move, Position

_BUDGETS = {"10 s": 10.0, "1 minute": 60.0, "10 minutes": 600.0, "1 hour": 3600.0}
_BOARD_SIZE = 264
_INVITATION = "Solve a position that is near its end. Its strategy appears here: an answer to every reply."
_ADVICE = "Try a larger budget or a later position, or build an endgame table that holds this one."


class SolveTab(Page):
    def __init__(self, shared: SharedState, position: Position) -> None:
        super().__init__(shared)
        self.picker, self.explorer = PositionPicker(position), Explorer(has_steps=False)
        self.budgets = combo("Budget", list(_BUDGETS))
        self.solve_button = button("Solve", self.solve, "primary")
        self.example_button = button("Example", lambda: self.busy.start(FindExample(self.picker.position.game.name)))
        self.back_button = icon_button("takeback", "Take the last move back", self.undo)
        self.board, self.turn = BoardView(position), Elided(role="muted")
        self.verdict, self.detail = label(role="title"), Elided(role="muted")
        self.notice, self.busy = Notice(), BusyStrip(self._take)
        self.tasks = self.busy.tasks
        columns = Column("Move", lambda found: found.notation, 88), Column("Result", lambda found: found.result)
        self.moves = RowsTable("The result of each move", columns, 24)
        self._lay_out()
        self.picker.changed.connect(self.open)
        self.picker.text.returnPressed.connect(self.solve)
        self.board.move_entered.connect(self._play)
        for signal in (self.moves.clicked, self.moves.activated):
            signal.connect(lambda index: self._play_row(index.row()))
        self.open(position)

    def open(self, subject: object) -> None:
        if not isinstance(subject, Position):
            return
        self.tasks.cancel()
        if subject is not self.picker.position:
            self.picker.set_position(subject)
        self.board.show_position(subject, subject.legal_moves())
        self.board.set_marks(Marks())
        self.back_button.setEnabled(subject.previous is not None)
        self.turn.setText("" if subject.outcome() else f"{subject.game.side_names[subject.turn]} to move")
        self.verdict.clear()
        self.detail.clear()
        self.notice.say()
        self.moves.show_rows([])
        self.explorer.clear(_INVITATION)

    def solve(self) -> None:
        if self.picker.read():
            self.open(self.picker.position)
            self.busy.start(Solve(Recipe.of(self.picker.position), _BUDGETS[self.budgets.currentText()]))

    def undo(self) -> None:
        if earlier := self.picker.position.previous:
            self._go_on_from(earlier)

    def shown_board(self) -> BoardView:
        return self.board

    def _lay_out(self) -> None:
        self.board.setFixedSize(_BOARD_SIZE, _BOARD_SIZE)
        self.verdict.setMinimumHeight(34)
        controls = row(self.example_button, label("Budget", "muted"), fixed(self.budgets, 112), self.solve_button)
        top = row(self.picker, column(controls, None), grow=self.picker)
        under = row(self.turn, self.back_button, grow=self.turn)
        side = card(column(self.board, under, self.moves, grow=self.moves, spacing=4), 8)
        heading = column(row(self.verdict, self.busy, grow=self.busy, spacing=24), self.detail, spacing=0)
        result = column(heading, self.notice, self.explorer, grow=self.explorer)
        body = row(fixed(side, _BOARD_SIZE + 18), result, grow=result, spacing=12)
        self.setLayout(column(top, body, grow=body))

    def _play(self, move: Move) -> None:
        self._go_on_from(self.picker.position.play(move))

    def _play_row(self, row: int) -> None:
        if 0 <= row < len(self.moves.source.rows):  # one click can both click and activate
            self._play(self.moves.source.rows[row].move)

    def _go_on_from(self, position: Position) -> None:
        """Once the user has asked for a solution, each position on the way gets one."""
        was_solving = self.tasks.is_busy or bool(self.verdict.text())
        self.picker.choose(position)
        if was_solving:
            self.solve()

    def _take(self, finding: object) -> None:
        position = self.picker.position
        match finding:
            case Solved(verdict, detail, line):
                self.verdict.setText(verdict)
                self.detail.setText(f"{detail} Best play: {' '.join(position.line_notation(line))}" if line else detail)
                self.board.set_marks(Marks(arrows=[Arrow(move) for move in line[:1]]))
                self.explorer.clear("Listing the strategy…" if line else "" if position.outcome() else _ADVICE)
            case LaidOutTrace():
                self.explorer.show_trace(finding, BoardIllustrator(position))
                self.explorer.summary.setText(f"{finding.trace.summary} · {finding.trace.trees[0].summary}")
            case MoveSolved():
                rows = [*self.moves.source.rows, finding]
                self.moves.show_rows(sorted(rows, key=lambda found: found.rank, reverse=True))
            case Recipe():
                self.picker.choose(finding.position())
                self.solve()
            case Failure():
                self.notice.say(str(finding))
