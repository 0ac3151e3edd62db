"""The tab that shows a search of a position, step by step."""

from PySide6.QtWidgets import QCheckBox, QSpinBox

from arena.gui.boards.view import BoardView
from arena.gui.page import SharedState
from arena.gui.pages.lab.picker import PositionPicker
from arena.gui.pages.lab.pictures import BoardIllustrator, Illustrator
from arena.gui.pages.lab.trace_tab import TraceTab
from arena.gui.widgets.parts import Segments, column, combo, fixed, label, row, tooltip
from arena.lab.trees.growth import Growth
from arena.lab.trees.tasks import MeasureGrowth, TraceSearch, TraceTask
from arena.lab.trees.tree import Recipe
from arena.lab.trees.visits import Algorithm, Method
from engines.evaluation.weights import built_in_evaluations
from engines.position import Position
from engines.records.files import playable
from engines.search.backend import MAX_DEPTH
from players.search.limits import Limits

_SWITCHES = {
    "Ordering": "Try the table's move first, then captures, then moves that have refuted others.",
    "Table": "Remember positions, and reuse what was found there.",
    "Deepening": "Search to depth 1, 2, 3 and so on.",
}
_LIMITS = {
    "No limit": Limits(),
    **{f"{seconds:g} s": Limits(move_time=seconds) for seconds in (0.05, 0.2, 1, 5)},
    **{f"{nodes:,} nodes": Limits(nodes=nodes) for nodes in (20, 100, 1000, 10_000)},
}
_USUAL_DEPTH = 3


class SearchTab(TraceTab):
    def __init__(self, shared: SharedState, position: Position) -> None:
        super().__init__(shared, has_growth=True)
        self.picker = PositionPicker(position)
        self.algorithms = Segments("Algorithm", list(Algorithm))
        self.algorithms.choose(list(Algorithm).index(Algorithm.ALPHA_BETA))
        self.plies = QSpinBox(minimum=1, maximum=MAX_DEPTH, value=_USUAL_DEPTH)
        self.plies.setAccessibleName("Depth")
        self.switches = {name: QCheckBox(name) for name in _SWITCHES}
        self.limits, self.evaluations = combo("Timeout", list(_LIMITS)), combo("Evaluation")
        for name, box in self.switches.items():
            box.setChecked(True)
            box.setToolTip(tooltip(_SWITCHES[name]))
            box.toggled.connect(self.run_soon)
        for signal in (
            self.algorithms.chosen,
            self.plies.valueChanged,
            self.limits.activated,
            self.evaluations.activated,
        ):
            signal.connect(self.run_soon)
        self.views.chosen.connect(self.run)
        self.picker.changed.connect(self.open)
        self._offer_evaluations()
        self._arrange()

    def open(self, subject: object) -> None:
        if isinstance(subject, Position):
            if subject is not self.picker.position:
                self.picker.set_position(subject)
            self._offer_evaluations()
            self.run()

    def shown_board(self) -> BoardView | None:
        return self.explorer.inspector.board

    def make_task(self) -> tuple[TraceTask, Illustrator]:
        algorithm = list(Algorithm)[self.algorithms.index]
        has_switches = algorithm is Algorithm.ALPHA_BETA
        for box in self.switches.values():
            box.setVisible(has_switches)
        method = Method(algorithm, *(has_switches and box.isChecked() for box in self.switches.values()))
        position, timeout = playable(self.picker.position), _LIMITS[self.limits.currentText()]
        limits = Limits(timeout.move_time, depth=self.plies.value(), nodes=timeout.nodes)
        search = Recipe.of(position), self.evaluations.currentText(), method, limits
        if self.views.index:
            self.result.clear()
            self.growth.show_growth(Growth({}, ""))
        return (MeasureGrowth if self.views.index else TraceSearch)(*search), BoardIllustrator(position)

    def _offer_evaluations(self) -> None:
        game = self.picker.position.game
        if self.evaluations.property("game") != game.name:
            self.evaluations.setProperty("game", game.name)
            self.evaluations.clear()
            self.evaluations.addItems(built_in_evaluations(game))
            self.evaluations.setCurrentText(game.default_evaluation)

    def _arrange(self) -> None:
        groups = (
            row(label("Depth", "muted"), fixed(self.plies, 64)),
            row(*self.switches.values()),
            row(label("Timeout", "muted"), fixed(self.limits, 136)),
        )
        evaluation = column(row(label("Evaluation", "muted"), fixed(self.evaluations, 104)), None)
        top = row(self.picker, evaluation, grow=self.picker, spacing=16)
        self.lay_out(top, row(self.algorithms, *groups, None, spacing=16))
