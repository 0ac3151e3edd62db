"""What the parts of the Tuning page share. Each workspace has a state, and a set of tabs, of its own."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from arena.gui.background import BackgroundCall
from arena.gui.page import SharedState
from arena.gui.tasks import TaskRunner
from arena.gui.widgets.parts import button, holder, row
from arena.gui.widgets.plot import elided, text_width
from arena.gui.widgets.tables import RowsTable
from arena.tuning.draft import Draft, TuningDraft
from arena.tuning.explanation import Explanation, explain_both, phase_shares
from arena.tuning.ranking import usual_depth
from arena.tuning.sample_games import SampleGame, example_game
from arena.tuning.version import Version
from arena.tuning.wording import count_changes, short_name
from arena.wording import plural
from engines.errors import InputError
from engines.position import Move, Position, Side

_MOST_MEASURED = 1000
_WAYS_ON = {"See": "See what it does", "Prove": "Prove it"}


class DraftState(QObject):
    """A workspace's candidate and baseline, with signals for their changes."""

    changed = Signal()
    """The candidate, the baseline or the locks. It comes at each step of a slider, so its slots must be quick."""
    history_changed = Signal()
    tab_wanted = Signal(str)
    """Emit the name of a view or a step to have it shown."""
    failed = Signal(str)
    """Emit an error that belongs to no field, to have it shown at the top."""

    def __init__(self, shared: SharedState, draft: Draft[Any], parent: QObject) -> None:
        super().__init__(parent)
        self.shared = shared
        self.draft = draft
        self.game = draft.game
        draft.on_change = self.changed.emit
        draft.on_history_change = self.history_changed.emit
        self.history_changed.connect(shared.roster_changed)

    def attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except InputError as error:
            self.failed.emit(str(error))

    def short_names(self) -> tuple[str, str]:
        """The candidate's and the baseline's, for a headline."""
        return short_name(self.draft.name), short_name(self.draft.baseline.name)

    def summary(self) -> str:
        """How the candidate stands to the baseline, as a headline."""
        draft, (name, other) = self.draft, self.short_names()
        if draft.baseline.program != draft.program:
            return f"{name} is compared with another program, {other}"
        if not draft.is_changed:
            return f"Move a slider to make your own version of {name}"
        if not draft.program and draft.candidate.tables_digest != draft.baseline.tables_digest:
            search = " and its search" * (draft.candidate.defaults != draft.baseline.defaults)
            return f"{name} differs from {other} in its training{search}"
        count = count_changes(draft.baseline, draft.candidate)
        return f"{name} differs from {other} in {plural(count, 'value') if count else 'its terms'}"


class TuningState(DraftState):
    """The state of a workspace for weights, whose tabs also show positions."""

    draft: TuningDraft

    def __init__(self, shared: SharedState, draft: TuningDraft, parent: QObject) -> None:
        super().__init__(shared, draft, parent)
        self.view_state, self.tasks = ViewState(self), TaskRunner(self, hears_replaced=True)


class TuningTab(QWidget):
    """One view of a step. It is built when it is first shown."""

    busy_changed = Signal(bool)
    """Emit it as long work begins and ends, to mark the step."""
    headline_changed = Signal()
    has_sliders = False
    """Whether the sliders are its subject."""
    follows_sliders = False
    """Otherwise, whether they may stand beside it."""

    def __init__(self, tuning: DraftState) -> None:
        super().__init__()
        self.tuning = tuning
        self.headline = "", ""
        self._buttons = row()
        self.buttons = holder(self._buttons)
        """They stand beside the headline."""

    def say(self, answer: str, detail: str = "") -> None:
        """The page's headline, while this view is shown. A blank second line keeps the view from jumping."""
        self.headline = answer, detail or " "
        self.headline_changed.emit()

    def add_button(self, added: QPushButton) -> QPushButton:
        self._buttons.addWidget(added)
        return added

    def offer_step(self, step: str) -> None:
        """Its primary button leads there."""
        self.next_button = self.add_button(button(_WAYS_ON[step], lambda: self.tuning.tab_wanted.emit(step), "primary"))


def column_name(name: str, width: float, size: int) -> str:
    """A version's name over a narrow column. Its end tells it from its parent, so its last words are kept."""
    words = name.split()
    endings = ["…" * bool(first) + " ".join(words[first:]) for first in range(len(words))]
    fitting = (each for each in endings if text_width(each, size) <= width and not each[1:].isdigit())
    return next(fitting, elided(name, width, size, Qt.TextElideMode.ElideMiddle))


def name_columns(table: RowsTable, names: Mapping[int, str]) -> None:
    """Head these columns with the names of versions."""
    for section, name in names.items():
        table.set_heading(section, column_name(name, table.columnWidth(section) - 8, 12))


class ViewState(QObject):
    """The game, ply, depth and phases that the tabs of a workspace have in common."""

    changed = Signal()
    term_chosen = Signal(str)
    """Its sliders should come into view."""

    def __init__(self, tuning: TuningState) -> None:
        super().__init__(tuning)
        self._tuning = tuning
        self.chosen_depth: int | None = None
        self.problem = ""
        """Why a user's terms cannot explain this position."""
        self.background = BackgroundCall(self, self._finish_measuring)
        self._measured: set[object] = set()
        self._measuring: set[object] = set()
        line = example_game(tuning.game)
        self.show(line, min(len(line.moves) // 2, tuning.game.typical_plies * 2 // 5))
        self.example = self.position
        """From the middle of a game."""
        shares = phase_shares(tuning.draft.candidate.evaluation, self.position)
        self.phases: tuple[str, ...] = (max(shares, key=shares.__getitem__),)
        """Those that the sliders and the brush change."""

    @property
    def position(self) -> Position:
        return self.positions[self.ply]

    @property
    def depth(self) -> int:
        return self.chosen_depth or usual_depth(self._tuning.draft.candidate, self._tuning.draft.baseline)

    @property
    def caption(self) -> str:
        return f"Move {self.position.spoken_number()} · {self.line.title}" if self.line.moves else self.line.title

    def show(self, line: SampleGame, ply: int | None = None) -> None:
        """At its end, unless a ply is given."""
        self.line, self.positions = line, line.positions(self._tuning.game)
        self.go_to(len(self.positions) if ply is None else ply)

    def show_position(self, position: Position, title: str = "Your position") -> None:
        self.show(SampleGame(*position.recipe(), title))

    def go_to(self, ply: int) -> None:
        self.ply = max(0, min(ply, len(self.positions) - 1))
        self.changed.emit()

    def play(self, move: Move) -> None:
        if self.line.moves[self.ply :][:1] == (move,):
            self.go_to(self.ply + 1)
        else:
            self.show_position(self.position.play(move), "Your line")

    def set_depth(self, depth: int | None) -> None:
        self.chosen_depth = depth
        self.changed.emit()

    def set_phases(self, phases: tuple[str, ...]) -> None:
        self.phases = phases
        self.changed.emit()

    def explanations(self, built_in: Version | None = None) -> tuple[Explanation, Explanation] | None:
        """The candidate's and the baseline's, or else a built-in evaluation's, from the first side's view.

        None if the game is over, or a user's terms have failed or are yet to answer. `changed` tells when they have.
        """
        draft, position = self._tuning.draft, self.position
        if position.outcome() or not self._are_terms_measured():
            return None
        return explain_both(draft.candidate.evaluation, (built_in or draft.baseline).evaluation, position, Side.FIRST)

    def _are_terms_measured(self) -> bool:
        """A user's terms run in another process, which only a background thread may wait for."""
        draft, position = self._tuning.draft, self.position
        evaluations = draft.candidate.evaluation, draft.baseline.evaluation
        codes = [code for each in evaluations if each.own_terms and (code := each.vocabulary.code)]
        needed: set[object] = {(code, position.key()) for code in codes}
        if needed <= self._measured:
            self.background.cancel()
            self._measuring, self.problem = set(), ""
            return True

        def measure() -> None:
            for code in codes:
                code.measure_ahead([position])

        if needed != self._measuring:
            self._measuring, self.problem = needed, ""
            self.background.start(measure, lambda _: self._finish_measuring(""))
        return False

    def _finish_measuring(self, problem: str) -> None:
        self.problem = problem
        if not problem:
            self._measured = self._measuring | (self._measured if len(self._measured) < _MOST_MEASURED else set())
        self.changed.emit()
