"""The interface that every game offers to players, the referee and the window."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from assets import ASSETS
from engines.evaluation.terms import NO_EVALUATION, Vocabulary
from engines.position import Move, Position, Side

if TYPE_CHECKING:
    from pathlib import Path

    from engines.evaluation.linear import Evaluator
    from engines.evaluation.measuring import BulkMeasurer
    from engines.evaluation.training import Trainer
    from engines.judging import ReviewScale
    from engines.records.files import GameFiles
    from engines.records.problems import Problem
    from engines.retrograde.endgame import Endgame
    from engines.search.backend import Backend, Progress, RootGuide, SearchOptions
    from engines.search.parameters import SearchParameter


class Game(ABC):
    """A game's rules and names. A subclass needs `name`, `title` and `start`, and the other defaults suit any game.

    The optional abilities come last. Each gives an object, or None in a game that lacks it.
    """

    name: str
    title: str
    aliases: tuple[str, ...] = ()
    side_names: Mapping[Side, str] = MappingProxyType({Side.FIRST: "First", Side.SECOND: "Second"})
    unit: str = "points"
    """What scores count, in the plural."""
    max_margin: int | None = None
    """The largest possible lead, in a game that is scored by points."""
    decisive_lead: float = 1.0
    """The score, in `unit`, at which about three games in four are won. It scales bars and graphs."""
    typical_plies: int = 40
    default_evaluation: str = NO_EVALUATION
    greedy_evaluation: str = NO_EVALUATION
    """The plainest measure of gain."""
    search_parameters: tuple[SearchParameter, ...] = ()
    """What can be tuned in its compiled backend."""

    @property
    def original_evaluation(self) -> str:
        """The default of the game's first release. The levels keep it, as do players that were stored then."""
        return self.default_evaluation

    @abstractmethod
    def start(self, text: str | None = None) -> Position:
        """The usual start, or the position that `text` gives as a diagram or as moves. Raises InvalidPosition."""

    @property
    def vocabulary(self) -> Vocabulary:
        """The terms and phases from which this game's evaluations are made."""
        return Vocabulary((), ("game",), lambda position: 0, 1, (), ())

    @property
    def weights_folder(self) -> Path:
        """Each `.toml` file in it is a built-in evaluation."""
        return ASSETS / "weights" / self.name

    @property
    def files(self) -> GameFiles:
        from engines.records.files import GameFiles

        return GameFiles(self)

    @property
    def review_scale(self) -> ReviewScale:
        from engines.judging import ReviewScale

        return ReviewScale(self)

    def points_text(self, winner: Side | None, margin: int) -> str:
        """The result of a game that is scored by points, as its players write it."""
        return "0" if winner is None else f"{margin if winner is Side.FIRST else -margin:+}"

    def replay(self, start: str | None, moves: Iterable[Move]) -> Position:
        """The inverse of `Position.recipe`."""
        position = self.start(start)
        for move in moves:
            position = position.play(move)
        return position

    def perft(self, position: Position, depth: int) -> int:
        """The leaves of the game tree at `depth`. A pass takes a ply, and a finished game is one leaf."""
        if depth == 0:
            return 1
        return sum(self.perft(position.play(move), depth - 1) for move in position.legal_moves()) or 1

    def perft_moves(self, position: Position) -> dict[Move, Position]:
        """The moves that `perft` follows, each with the position after it."""
        return {move: position.play(move) for move in position.legal_moves()}

    def read_problem(self, line: str) -> Problem | None:
        """A test suite's line: a position, a semicolon and EPD's operations. None for a comment. Raises InputError."""
        from engines.records.problems import problem_of_operations

        start, _, operations = line.partition(";")
        return None if line.startswith(("#", "%")) else problem_of_operations(self.start(start), operations)

    def __repr__(self) -> str:
        return f"<game {self.name}>"

    # Optional abilities.

    def load_kernels(self, progress: Progress | None = None) -> None:  # noqa: B027
        """Compile this game's kernels, or load them from the cache, so that nothing later waits for them."""

    def compiled_search(self, evaluator: Evaluator) -> Callable[[SearchOptions], Backend] | None:
        """What makes a compiled backend, if one can search with this evaluator. Asking loads no kernel."""
        return None

    def bulk_measurer(self, progress: Progress | None = None) -> BulkMeasurer | None:
        """What measures positions for a fit, faster than the terms do. `progress` follows its compilation."""
        return None

    def vocabulary_with(self, name: str, data: bytes) -> Vocabulary | None:
        """The vocabulary, and the further terms that read the trained tables in `data`. Raises InputError."""
        return None

    def trainer(self, folder: Path) -> Trainer | None:
        """What trains those tables by self-play, in this folder."""
        return None

    def open_guide(self, kind: str, path: str) -> RootGuide | None:
        """A "book", or a folder of "syzygy" tables. Raises InputError if the files are unusable."""
        return None

    def endgames(self) -> Sequence[Endgame]:
        """Those for which `arena tables` can build tables, each after the ones that it needs."""
        return ()
