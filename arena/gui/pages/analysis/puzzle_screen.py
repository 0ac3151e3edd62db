"""The screen on which a player's worst moves are played again. Nothing on it gives the answer away."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from arena.gui.boards.marks import Arrow, Marks
from arena.gui.game_view.controls import PositionScreen
from arena.gui.game_view.line import after_moves
from arena.gui.pages.analysis.engine_panel import line_words
from arena.gui.tasks import TaskRunner
from arena.gui.widgets.flow import FlowText, Word
from arena.gui.widgets.parts import button, card, column, label, row
from arena.review.model import JudgedMove, Review, Verdict, loss_of
from arena.review.notes import changes_text, loss_text, marked_move, mate_text
from arena.review.puzzles import Attempt, judged_attempt, known_attempt, puzzles_for
from arena.review.tasks import Judge
from engines.errors import Failure
from engines.position import Move, Position, Side
from engines.records.annotated import AnnotatedGame

_PLAYED_COLOUR, _ANSWER_COLOUR = "#d1342a", "#1f6fd0"


class PuzzleScreen(PositionScreen):
    closed = Signal(int)
    """With the plies up to and including the last puzzle's move."""

    def __init__(self, game: AnnotatedGame, review: Review, side: Side, tasks: TaskRunner, engine: str) -> None:
        super().__init__(game.start)
        self._game, self._effort, self._tasks, self._engine = game, review.effort, tasks, engine
        self._puzzles = puzzles_for(review, side)
        self._index, self._is_open, self._has_failed, self._solved = 0, True, False, 0
        self.title, self.task = label(role="title"), label(wrap=True)
        self.feedback, self.answer = label(role="heading", wrap=True), FlowText("The better line", rows=3)
        self.score = label(role="muted")
        self.answer_button = button("Show the answer", self._give_up)
        self.next_button = button("Next", self._go_on, "primary")
        self.back_button = button("Back to the game", lambda: self.closed.emit(self.puzzle.ply + 1))
        self.back_button.setShortcut("Esc")
        buttons = row(self.entry, None, self.answer_button, self.next_button)
        parts = row(self.title, None, self.score), self.task, self.feedback, self.answer, self.notice, buttons
        self.panel.setLayout(column(row(self.back_button, None), None, card(column(*parts, spacing=12), 24), None))
        self.feedback.setMinimumHeight(44)
        self.column.bar.hide()
        self.move_entered.connect(self._attempt)
        self.answer.hovered.connect(self._preview)
        self.column.turn_to(side)
        self._set(0)

    @property
    def puzzle(self) -> JudgedMove:
        return self._puzzles[self._index]

    @property
    def start(self) -> Position:
        return [self._game.root, *self._game.root.line()][self.puzzle.ply].position

    def flip(self) -> None:
        super().flip()
        self.show_position(self._game, self.position, can_move=self._is_open)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self._is_open:
            self._go_on()
        else:
            super().keyPressEvent(event)

    def _set(self, index: int) -> None:
        self._index, self._is_open, self._has_failed = index, True, False
        game, puzzle = self._game.game, self.puzzle
        self.title.setText(f"Puzzle {index + 1} of {len(self._puzzles)}")
        played = f"{marked_move(self.start, puzzle)} was played, and lost {loss_text(puzzle, game.review_scale)}."
        self.task.setText(f"{played} Find a better move for {game.side_names[puzzle.side]}.")
        self.answer.show_words([])
        self.next_button.setText("Skip")
        self.answer_button.setEnabled(True)
        self._ask_for_a_move("", animate=False)

    def _ask_for_a_move(self, feedback: str, *, animate: bool = True) -> None:
        self.feedback.setText(feedback)
        self.notice.say()
        self.show_position(self._game, self.start, can_move=True, animate=animate)
        self.board.set_marks(Marks(arrows=[Arrow(self.puzzle.move, 0.4, _PLAYED_COLOUR)]))

    def _attempt(self, move: Move) -> None:
        after = self.start.play(move)
        self.show_position(self._game, after, can_move=False)
        self.board.set_marks(Marks())
        if known := known_attempt(self.puzzle, move):
            self._conclude(known, Verdict(self.puzzle.best.score, (move,)))
            return
        self.feedback.setText("Checking…")
        task = Judge(self._engine, after.game.name, *after.recipe(), self._effort)
        self._tasks.start(task, partial(self._hear, self._index, move))

    def _hear(self, index: int, move: Move, answer: object) -> None:
        if index != self._index or not self._is_open:
            return
        if isinstance(answer, Verdict):
            verdict = answer.before(move)
            self._conclude(judged_attempt(self.puzzle, verdict, self._game.game.review_scale), verdict)
        elif isinstance(answer, Failure):
            self._ask_for_a_move("")
            self.notice.say(str(answer))

    def _conclude(self, attempt: Attempt, verdict: Verdict) -> None:
        scale, (move, *replies) = self._game.game.review_scale, self.start.line_notation(verdict.line[:2])
        if attempt in (Attempt.BEST, Attempt.GOOD):
            self._solved += not self._has_failed
            self._reveal(f"Right: {move} is {'the best move' if attempt is Attempt.BEST else 'good too'}.")
            return
        self._has_failed = True
        loss = f"loses {loss_of(self.puzzle.best, verdict, scale):.0f} {scale.loss_unit}"
        why = "is the move that was played" if attempt is Attempt.AS_PLAYED else " to ".join([loss, *replies])
        self._ask_for_a_move(f"{move} {why}. Try again.")

    def _give_up(self) -> None:
        best = self.puzzle.best.line[0]
        self.show_position(self._game, self.start, can_move=False)
        self.board.set_marks(Marks(arrows=[Arrow(best, 1.0, _ANSWER_COLOUR)]))
        self._reveal(f"{self.start.notation(best)} was best.")

    def _reveal(self, feedback: str) -> None:
        self._is_open = False
        self.feedback.setText(feedback)
        words = [Word("Best line", colour="muted"), *line_words(self.start, self.puzzle.best.line)]
        if mate := mate_text(self.puzzle):
            words.append(Word(f"The game's move {mate}.", indent=0))
        elif self.puzzle.changes:
            words.append(Word("What the game's move changed most:", colour="muted", indent=0))
            words.append(Word(changes_text(self.puzzle.changes), indent=0))
        self.answer.show_words(words)
        self.score.setText(f"{self._solved} solved at the first try")
        self.answer_button.setEnabled(False)
        self.next_button.setText("Next" if self._index + 1 < len(self._puzzles) else "Finish")
        self.next_button.setFocus()

    def _go_on(self) -> None:
        if self._index + 1 < len(self._puzzles):
            self._set(self._index + 1)
            self.setFocus()
        else:
            self.closed.emit(self.puzzle.ply + 1)

    def _preview(self, moves: Sequence[Move] | None) -> None:
        if not self._is_open:
            self.board.show_position(after_moves(self.start, moves) if moves else self.position)
