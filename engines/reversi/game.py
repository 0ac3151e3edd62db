"""Reversi behind the Game interface."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from engines.evaluation.linear import Evaluation, Evaluator
from engines.evaluation.terms import Vocabulary
from engines.game import Game
from engines.position import Position, Side
from engines.reversi.formats import parse_position
from engines.reversi.judging import ReversiScale
from engines.reversi.parameters import PARAMETERS
from engines.reversi.rules import BLACK, START, WHITE
from engines.reversi.terms import VOCABULARY
from engines.search.backend import Backend, Progress, SearchOptions

if TYPE_CHECKING:
    from engines.evaluation.training import Trainer
    from engines.records.files import GameFiles


class Reversi(Game):
    name = "reversi"
    title = "Reversi"
    aliases = ("othello",)
    side_names = MappingProxyType({BLACK: "Black", WHITE: "White"})
    unit = "discs"
    max_margin = 64
    decisive_lead = 10.0
    typical_plies = 60
    default_evaluation = "patterns"
    greedy_evaluation = "discs"
    vocabulary = VOCABULARY
    search_parameters = PARAMETERS

    def start(self, text: str | None = None) -> Position:
        return parse_position(text) if text and text.strip() else START

    @property
    def files(self) -> "GameFiles":
        from engines.reversi.files import ReversiFiles

        return ReversiFiles(self)

    @property
    def review_scale(self) -> ReversiScale:
        return ReversiScale(self)

    def points_text(self, winner: Side | None, margin: int) -> str:
        black = 32 + (margin if winner is BLACK else -margin) // 2
        return f"{black}–{64 - black}"

    def vocabulary_with(self, name: str, data: bytes) -> Vocabulary:
        from engines.reversi.pattern_terms import pattern_vocabulary

        return pattern_vocabulary(name, data)

    def load_kernels(self, progress: Progress | None = None) -> None:
        from engines.search.compiling.kernel_cache import load_kernels

        load_kernels("engines.reversi.kernel.backend", progress)

    def perft(self, position: Position, depth: int) -> int:
        self.load_kernels()
        from engines.reversi.kernel.backend import count_leaves

        return count_leaves(position, depth)

    def compiled_search(self, evaluator: Evaluator) -> Callable[[SearchOptions], Backend] | None:
        if isinstance(evaluator, Evaluation) and evaluator.is_compilable(VOCABULARY.terms):
            return partial(self._backend, evaluator)
        return None

    def _backend(self, evaluation: Evaluation, options: SearchOptions) -> Backend:
        self.load_kernels()
        from engines.reversi.kernel.backend import ReversiBackend

        return ReversiBackend(evaluation, options)

    def trainer(self, folder: Path, progress: Progress | None = None) -> "Trainer":
        from engines.search.compiling.kernel_cache import load_kernels

        self.load_kernels(progress)
        load_kernels("engines.reversi.kernel.selfplay", progress)
        from engines.reversi.training.trainer import ReversiTrainer

        return ReversiTrainer(self, folder)


GAME = Reversi()
