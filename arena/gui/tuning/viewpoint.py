"""What the views look at: a position in a game, and how deeply."""

from PySide6.QtCore import QObject, Signal

from arena.gui.tuning.bench import Bench
from arena.tuning.explanation import Explanation, explain_both, phase_shares
from arena.tuning.ranking import usual_depth
from arena.tuning.sample_games import Line, example_game
from engines.game import Move, Position, Side


class Viewpoint(QObject):
    changed = Signal()

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._bench = bench
        self.chosen_depth: int | None = None
        line = example_game(bench.game)
        self.show(line, min(len(line.moves) // 2, bench.game.typical_plies * 2 // 5))
        shares = phase_shares(bench.draft.candidate.evaluation, self.position)
        self.phases: tuple[str, ...] = (max(shares, key=shares.__getitem__),)
        """Those that the sliders and the brush change."""

    @property
    def position(self) -> Position:
        return self.positions[self.ply]

    @property
    def depth(self) -> int:
        return self.chosen_depth or usual_depth(self._bench.draft.candidate, self._bench.draft.baseline)

    @property
    def caption(self) -> str:
        return f"{self.line.title}, move {self.position.move_number()}" if self.line.moves else self.line.title

    def show(self, line: Line, ply: int | None = None) -> None:
        """At its end, unless a ply is given."""
        self.line, self.positions = line, line.positions(self._bench.game)
        self.go_to(len(self.positions) if ply is None else ply)

    def show_position(self, position: Position, title: str = "Your position") -> None:
        self.show(Line(*position.recipe(), title))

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

    def explanations(self) -> tuple[Explanation, Explanation] | None:
        """The candidate's and the baseline's, from the first side's view. None if the game is over."""
        draft, position = self._bench.draft, self.position
        if position.outcome():
            return None
        return explain_both(draft.candidate.evaluation, draft.baseline.evaluation, position, Side.FIRST)
