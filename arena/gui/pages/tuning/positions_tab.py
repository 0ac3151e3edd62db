"""The Positions tab: the candidate's error over a set of positions, and where it would now play another move."""

from arena.gui.boards.marks import Arrow, Marks
from arena.gui.boards.view import BoardView
from arena.gui.pages.tuning.charts import Scatter
from arena.gui.pages.tuning.live_tab import LiveTab, depth_box
from arena.gui.pages.tuning.sources import SourceBox
from arena.gui.pages.tuning.state import TuningState
from arena.gui.widgets.parts import Elided, Notice, Segments, card, column, label, row
from arena.gui.widgets.progress import ProgressBar
from arena.gui.widgets.tables import Column, RowsTable
from arena.tuning.findings import Comparison, MoveChange, Reference
from arena.tuning.position_sets import SetListing
from arena.tuning.tasks import CompareSet
from arena.tuning.wording import error_text, error_unit
from arena.wording import plural
from arena.workers.task import Preparing
from engines.errors import Failure

_SIDE, _PREVIEW = 276, 168


class PositionsTab(LiveTab):
    def __init__(self, tuning: TuningState) -> None:
        super().__init__(tuning)
        self.listing: SetListing | None = None
        self._edition = 0
        self.notice, self.scatter = Notice(), Scatter(tuning.game)
        self.source = SourceBox(tuning.game, "Built-in positions", self.notice.say, takes_files=True)
        self.source.picked.connect(self._load)
        self.reference = Segments("Compare with", ["Result", "Deep search"])
        self.reference.chosen.connect(lambda _: self.refresh())
        self.error, self.verdict = label(role="title"), Elided(role="muted")
        self.progress = ProgressBar("Searching the positions")
        policy = self.progress.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.progress.setSizePolicy(policy)
        self.scatter.chosen.connect(self._open)
        self.scatter.hovered.connect(self._preview)
        key = Elided("Blue is the candidate and grey the baseline. A perfect one lies on the dashes.", "hint")
        top = row(self.source, label("against", "muted"), self.reference, grow=self.source)
        figures = row(self.error, self.verdict, grow=self.verdict)
        left = card(column(top, self.notice, figures, self.scatter, key, grow=self.scatter))

        self.summary = Elided(role="muted")
        columns = [
            Column("Game", self._title_of),
            Column("Base", lambda change: change.was_written, 62, is_muted=True),
            Column("Now", lambda change: change.now_written, 62),
        ]
        self.table = RowsTable("Positions whose best move changed", columns, 24)
        self.table.opened.connect(lambda change: self._open(change.spot))
        self.table.setMouseTracking(True)
        self.table.entered.connect(lambda index: self._preview(self.table.source.rows[index.row()].spot))
        self.preview = BoardView(self.view_state.position, is_thumbnail=True)
        self.preview.setFixedSize(_PREVIEW, _PREVIEW)
        heading = row(label("Changed moves", "heading"), None, depth_box(self.view_state))
        changes = column(heading, self.summary, self.progress, self.table, grow=self.table, spacing=4)
        self.lay_out(left, column(card(column(changes, row(None, self.preview, None), grow=changes), 10)), _SIDE)
        self._clear("Measuring the positions…")

    def refresh(self) -> None:
        edition, source, depth = self._edition, self.source.source, self.view_state.depth
        reference: Reference = "search" if self.reference.index else "result"
        self.tasks.start(
            CompareSet(*self.subjects(), source, edition, reference, depth, self.listing is None),
            lambda answer: self._hear(answer) if edition == self._edition else None,
        )

    def _load(self) -> None:
        self._edition += 1
        self._clear("Measuring the positions…")
        self.refresh()

    def _clear(self, status: str) -> None:
        self.table.show_rows(())
        self.listing = None
        self.scatter.show_comparison(None)
        self.error.clear()
        self.summary.clear()
        self.verdict.setText(status)
        self.notice.say()
        self.progress.hide()
        self.preview.hide()

    def _hear(self, answer: object) -> None:
        if isinstance(answer, SetListing):
            self.listing = answer
            self.reference.buttons[0].setEnabled(answer.has_results)
            if not answer.has_results:
                self.reference.choose(1)
        elif isinstance(answer, Comparison) and self.listing:
            self._show(answer)
        elif isinstance(answer, Preparing):
            self.verdict.setText(f"Preparing the search, only this once: {answer.share:.0%}")
        elif isinstance(answer, Failure):
            self._clear("")
            self.notice.say(str(answer))

    def _show(self, found: Comparison) -> None:
        new, old = (error_text(found, error) for error in (found.error, found.baseline_error))
        way = "down from" if (found.error or 0) < (found.baseline_error or 0) else "up from"
        against = "as in the baseline" if new == old else f"{way} {old}"
        self.error.setText(new)
        self.verdict.setText(f"{error_unit(self.tuning.game, found)} of error (RMS), {against}")
        self.scatter.show_comparison(found)
        self.table.show_rows(found.changes)
        count = plural(len(found.values), "position")
        if self.tuning.draft.is_changed:
            self.summary.setText(f"{len(found.changes):,} of {count}, at depth {found.depth}")
        else:
            self.summary.setText(f"None of {count}: move a slider")
        self.progress.show_share(found.share)
        self.progress.setVisible(found.share < 1)

    def _title_of(self, change: MoveChange) -> str:
        assert self.listing
        spot = self.listing.spots[change.spot]
        is_game = bool(self.listing.lines[spot.line].moves)
        return f"{spot.line + 1}, move {change.move_number}" if is_game else f"No. {spot.line + 1}"

    def _preview(self, index: int) -> None:
        if self.listing:
            line, ply, _ = self.listing.spots[index]
            start, moves = self.listing.lines[line][:2]
            self.preview.show_position(self.tuning.game.replay(start, moves[:ply]), animate=False)
            change = next((each for each in self.table.source.rows if each.spot == index), None)
            arrows = [Arrow(change.was, 0.3, "#101216"), Arrow(change.now, 1.0, "#3d9bff")] if change else []
            self.preview.set_marks(Marks(arrows=arrows))
            self.preview.show()
            self.scatter.mark(index)

    def _open(self, index: int) -> None:
        if listing := self.listing:
            self.tuning.tab_wanted.emit("Board")
            self.view_state.show(listing.lines[listing.spots[index].line], listing.spots[index].ply)
