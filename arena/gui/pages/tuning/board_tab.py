"""The Board tab: where one position's score comes from, and what the candidate would play."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip

from arena.gui.boards.editor.dialog import PositionDialog
from arena.gui.boards.marks import Arrow, Marks
from arena.gui.pages.tuning.charts import TermBars
from arena.gui.pages.tuning.heat import HeatBoard, Legend, scale_for
from arena.gui.pages.tuning.live_tab import SIDE_WIDTH, LiveTab
from arena.gui.pages.tuning.moves import MoveRanking
from arena.gui.pages.tuning.navigator import PositionEntry, step_controls
from arena.gui.pages.tuning.state import TuningState
from arena.gui.widgets.parts import Elided, Notice, card, column, combo, fixed, menu_button, row, tooltip
from arena.tuning.explanation import Explanation
from arena.tuning.sample_games import SampleGame
from arena.tuning.tasks import Ranked, RankMoves
from arena.tuning.wording import signed, title_of
from arena.wording import describe_outcome
from arena.workers.task import Preparing
from engines.errors import Failure
from engines.position import Position, Side
from engines.score import HUNDREDTHS

_ARROW = "#101216"


class BoardTab(LiveTab):
    board: HeatBoard

    def __init__(self, tuning: TuningState) -> None:
        super().__init__(tuning)
        game, view_state = tuning.game, tuning.view_state
        self.term: str | None = None
        self._explanation: Explanation | None = None
        self._shown: Position | None = None

        self.board = HeatBoard(view_state.position)
        self.board.move_entered.connect(view_state.play)
        self.legend = Legend(*(f"Good for {game.side_names[side]}" for side in (Side.SECOND, Side.FIRST)))
        self.caption, self.aside = Elided(role="muted"), Elided(role="muted")
        self.term_box = combo("Term on the heat map")
        self.term_box.setProperty("role", "quiet")
        self.term_box.activated.connect(lambda index: self.choose_term(self.term_box.itemData(index)))
        self.entry = PositionEntry(view_state)
        more, self.menu = menu_button("Position")
        self.menu.addAction("The start", lambda: view_state.show_position(game.start(), "The start"))
        self.menu.addAction(
            "Set up…", lambda: PositionDialog(self, view_state.position, view_state.show_position).open()
        )
        self.menu.addAction("Another game…", lambda: tuning.tab_wanted.emit("Game"))
        self.menu.addAction("Open on the analysis board", lambda: tuning.shared.opened.emit("Analysis", self._shown))
        left = column(
            row(self.caption, fixed(self.term_box, 168), grow=self.caption),
            self.board,
            self.legend,
            self.entry.notice,
            row(step_controls(view_state, self), self.entry.field, more, grow=self.entry.field),
            grow=self.board,
            spacing=6,
        )

        self.bars, self.moves, self.notice = TermBars(), MoveRanking(view_state), Notice()
        self.bars.chosen.connect(lambda item: self.choose_term(self.bars.choices[item]))
        self.moves.ranked.connect(self._draw_arrows)
        ranking = card(column(self.moves), 10)
        parts = card(column(self.notice, self.bars, self.aside, spacing=0), 8)
        self.lay_out(left, column(parts, ranking, grow=ranking), SIDE_WIDTH)
        self.legend.setVisible(bool(game.vocabulary.squares))

    def choose_term(self, term: str | None) -> None:
        self.term = term
        self._show_parts()
        if term:
            self.view_state.term_chosen.emit(term)

    def refresh(self) -> None:
        position = self.view_state.position
        if position is not self._shown:
            self._shown, outcome = position, position.outcome()
            self.board.show_position(position, position.legal_moves(), animate=False)
            self.caption.setText(self.view_state.caption)
            self.moves.clear(position, describe_outcome(position.game, outcome) if outcome else "Searching…")
        if position.outcome():
            self.tasks.cancel()
        else:
            line, depth = SampleGame(*position.recipe()), self.view_state.depth
            self.tasks.start(
                RankMoves(*self.subjects(), line, depth),
                lambda answer: self._hear(answer) if position is self._shown else None,
            )
        self._show_parts()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self._explanation:
            square = self.board.painter.target_at(self.board.mapFrom(self, event.pos()).toPointF(), ())
            terms = self._explanation.terms_on(square or "")
            lines = [f"{signed(value)}\t{title_of(term)}" for term, value in terms.items()]
            QToolTip.showText(event.globalPos(), tooltip("\n".join([square, *lines]) if square and lines else ""))
            return True
        return super().event(event)

    def _show_parts(self) -> None:
        both, game = self.view_state.explanations(), self.tuning.game
        self._explanation = both[0] if both else None
        self.notice.say(self.view_state.problem)
        self._list_terms()
        self.bars.show_explanations(both, self.term)
        new, old = (each.by_square(self.term) for each in both) if both else ({}, {})
        values = {square: value / HUNDREDTHS for square, value in new.items() if square and value}
        others = (value / HUNDREDTHS for square, value in old.items() if square)
        scale = scale_for((*values.values(), *others), game.decisive_lead / 50)
        self.board.show_values(values, scale)
        self.legend.show_scale(scale)
        waiting = " Waiting for your terms…" if self.view_state.background.is_pending else ""
        aside = f" {signed(new[None])} is on no square." if new.get(None) else ""
        self.aside.setText(f" In {game.unit}, for {game.side_names[Side.FIRST]}.{aside}" if both else waiting)

    def _list_terms(self) -> None:
        box, names = self.term_box, [None, *(term.name for term in self.tuning.draft.candidate.evaluation.terms)]
        if names != [box.itemData(index) for index in range(box.count())]:
            box.clear()
            for name in names:
                box.addItem(title_of(name or "all terms"), name)
        self.term = self.term if self.term in names else None
        box.setCurrentIndex(names.index(self.term))

    def _hear(self, answer: object) -> None:
        if isinstance(answer, Ranked):
            self.moves.show_ranking(answer.ranking, is_final=answer.is_final)
        elif isinstance(answer, Preparing):
            self.moves.status.setText(f"Preparing the search: {answer.share:.0%}")
        elif isinstance(answer, Failure):
            self.moves.clear(self.view_state.position, "No ranking")
            self.moves.notice.say(str(answer))

    def _draw_arrows(self) -> None:
        ranking = self.moves.ranking
        strengths = {ranking.baseline_best: 0.0, ranking.moves[0].move: 0.7} if ranking else {}
        marks = Marks(arrows=[Arrow(move, strength, _ARROW) for move, strength in strengths.items()])
        if marks != self.board.marks:
            self.board.set_marks(marks)
