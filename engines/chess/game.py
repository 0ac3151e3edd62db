"""Chess behind the Game interface. Listing the games does not import python-chess, which is slow to load."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from engines.chess.parameters import PARAMETERS
from engines.evaluation.linear import Evaluation, Evaluator
from engines.evaluation.terms import Vocabulary
from engines.game import Game
from engines.position import Move, Position, Side
from engines.search.backend import Backend, Progress, RootGuide, SearchOptions

if TYPE_CHECKING:
    from engines.chess.judging import ChessScale
    from engines.evaluation.measuring import BulkMeasurer
    from engines.evaluation.training import Trainer
    from engines.records.files import GameFiles
    from engines.records.problems import Problem
    from engines.retrograde.endgame import Endgame


class Chess(Game):
    name = "chess"
    title = "Chess"
    side_names = MappingProxyType({Side.FIRST: "White", Side.SECOND: "Black"})
    unit = "pawns"
    decisive_lead = 3.0
    typical_plies = 80
    default_evaluation, original_evaluation = "network", "classic"
    greedy_evaluation = "material"
    search_parameters = PARAMETERS

    def start(self, text: str | None = None) -> Position:
        from engines.chess.formats import parse_position

        return parse_position(text or "")

    @property
    def vocabulary(self) -> Vocabulary:
        from engines.chess.terms import VOCABULARY

        return VOCABULARY

    @property
    def files(self) -> "GameFiles":
        from engines.chess.files import ChessFiles

        return ChessFiles(self)

    @property
    def review_scale(self) -> "ChessScale":
        from engines.chess.judging import ChessScale

        return ChessScale(self)

    def perft(self, position: Position, depth: int) -> int:
        """As all published chess counts: a mate short of `depth` is no leaf, and draws by rule play on."""
        from engines.chess.rules import ChessPosition

        assert isinstance(position, ChessPosition)
        self.load_kernels()
        from engines.chess.kernel.backend import count_leaves

        return count_leaves(position, depth)

    def perft_moves(self, position: Position) -> dict[Move, Position]:
        from engines.chess.rules import ChessPosition

        assert isinstance(position, ChessPosition)
        children: dict[Move, Position] = {}
        for move in position.board.legal_moves:  # also where a draw by rule has left `position` without moves
            (board := position.board).push(move)
            children[move.uci()] = ChessPosition(board.copy(stack=False), position, move.uci())
        return children

    def read_problem(self, line: str) -> "Problem | None":
        from engines.chess.epd import read_problem

        return read_problem(line)

    def vocabulary_with(self, name: str, data: bytes) -> Vocabulary:
        from engines.chess.terms.network import network_vocabulary

        return network_vocabulary(name, data)

    def trainer(self, folder: Path) -> "Trainer":
        from engines.chess.training.trainer import ChessTrainer

        return ChessTrainer(self, folder)

    def load_kernels(self, progress: Progress | None = None) -> None:
        from engines.search.compiling.kernel_cache import load_kernels

        load_kernels("engines.chess.kernel.backend", progress, vectorise=False)

    def compiled_search(self, evaluator: Evaluator) -> Callable[[SearchOptions], Backend] | None:
        if isinstance(evaluator, Evaluation) and evaluator.is_compilable(self.vocabulary.terms):
            return partial(self._backend, evaluator)
        return None

    def _backend(self, evaluation: Evaluation, options: SearchOptions) -> Backend:
        self.load_kernels()
        from engines.chess.kernel.backend import ChessBackend

        return ChessBackend(evaluation, options)

    def bulk_measurer(self, progress: Progress | None = None) -> "BulkMeasurer":
        from engines.search.compiling.kernel_cache import load_kernels

        self.load_kernels(progress)
        load_kernels("engines.chess.kernel.measure", progress, vectorise=False)
        from engines.chess.measuring import ChessMeasurer

        return ChessMeasurer()

    def endgames(self) -> "tuple[Endgame, ...]":
        from engines.chess.endgames.lone_king import ENDGAMES

        return ENDGAMES

    def open_guide(self, kind: str, path: str) -> RootGuide | None:
        from engines.chess.guides import PolyglotBook, SyzygyTables

        guides = {"book": PolyglotBook, "syzygy": SyzygyTables}
        return guides[kind](Path(path).expanduser()) if kind in guides else None


GAME = Chess()
