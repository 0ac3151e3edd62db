"""The SPSA tab: weights and search parameters, tuned together by playing games."""

from collections.abc import Callable

from arena.gui.pages.tuning.runs.findings import Findings
from arena.gui.pages.tuning.runs.run_tab import RunTab
from arena.gui.pages.tuning.runs.tunable_list import TunableList
from arena.gui.pages.tuning.state import TuningState
from arena.gui.theme import SERIES
from arena.gui.widgets.line_chart import LineChart, Series, signed
from arena.gui.widgets.parts import button, column, label, row
from arena.gui.widgets.tables import Column
from arena.tuning.runs.games import game_settings
from arena.tuning.runs.spsa import USUAL_PAIRS, SpsaRun
from arena.tuning.runs.tunables import chosen_tunables

_COLUMNS = (
    Column("Name", lambda move: move[0].name),
    Column("Start", lambda move: f"{move[0].start:g}", 64, is_number=True, is_muted=True),
    Column("Now", lambda move: f"{move[1]:g}", 64, is_number=True),
    Column("Step", lambda move: f"{move[0].step:g}", 56, is_number=True, is_muted=True),
    Column("Moved", lambda move: f"{move[2]:+.1f}", 56, is_number=True, hint="In steps."),
)
_PLOTTED = len(SERIES) - 2


class SpsaTab(RunTab[SpsaRun]):
    kind = SpsaRun

    def __init__(self, tuning: TuningState) -> None:
        super().__init__(tuning, "Tune")
        tunables = self.tunables = TunableList(tuning, ticks=True)
        self._count = label("0 ticked", "muted")
        self.all_button = button("All", lambda: tunables.choose([*tunables.chosen(), *tunables.shown()]))
        self.all_button.setToolTip("Tick all that the filter shows.")
        tunables.changed.connect(lambda: self._count.setText(f"{len(tunables.chosen())} ticked"))
        hint = "Single phases or squares, and steps of your own: TERM.WEIGHT.PHASE=STEP, with spaces between them."
        self.form.add_text("step", "Also", "NAME=STEP", hint)
        self.form.add_text("games", "Games", str(2 * USUAL_PAIRS))
        self.form.add_text("rate", "Rate", "1", "Scales how far each pair of games moves the values.")
        self.add_game_fields()
        chart = LineChart("Steps moved, by games played", "The course of each value appears here.")
        self.findings = Findings(tuning, chart, _COLUMNS, lambda: self.take(SpsaRun.result, "the SPSA"))
        self.findings.table.opened.connect(lambda move: self.show_run(self.run))
        ticking = row(self._count, None, self.all_button, button("None", lambda: tunables.choose([])))
        purpose = "Nudges the ticked values towards the winner of each pair of games."
        self.lay_out("Tune by playing", purpose, [tunables, ticking], column(self.findings), grow=tunables)

    def planner(self) -> Callable[[], SpsaRun]:
        start, locked = self.tuning.draft.candidate, self.tuning.draft.locked
        names = [*self.tunables.chosen(), *self.form.value("step").split()]
        rate, given = self.number("rate", 1), self.game_fields(USUAL_PAIRS)
        return lambda: SpsaRun.plan(start, chosen_tunables(start, names, locked), game_settings(start, given), rate)

    def show_run(self, run: SpsaRun | None) -> None:
        moves, series = run.moves() if run else [], []
        if run:
            # Those that moved the most, and the one whose row is selected. They keep their order, and so their colours.
            plotted = {tunable.name for tunable, _, _ in (*moves[:_PLOTTED], *self.findings.table.selected_rows())}
            series = [
                Series(
                    tunable.name,
                    [(2 * pairs, (values[index] - tunable.start) / tunable.step) for pairs, values in run.trajectory],
                )
                for index, tunable in enumerate(run.tunables)
                if tunable.name in plotted
            ]
        self.findings.chart.plot(series, signed, run.total if run else 0)
        self.findings.show_run(run, moves, can_take=run is not None and run.pairs > 0)
