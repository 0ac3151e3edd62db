"""Reversi behind the Game interface."""

from types import MappingProxyType
from typing import TYPE_CHECKING

from engines.evaluation import Evaluation, Vocabulary
from engines.game import Game, Position
from engines.reversi.formats import parse_position
from engines.reversi.rules import BLACK, START, WHITE
from engines.reversi.terms import VOCABULARY
from engines.search import Backend, Progress, SearchOptions

if TYPE_CHECKING:
    from engines.files import GameFiles


class Reversi(Game):
    name = "reversi"
    title = "Reversi"
    aliases = ("othello",)
    side_names = MappingProxyType({BLACK: "Black", WHITE: "White"})
    unit = "discs"
    max_margin = 64
    decisive_lead = 10.0
    typical_plies = 60
    default_evaluation = "classic"
    greedy_evaluation = "discs"

    def start(self, text: str | None = None) -> Position:
        return parse_position(text) if text and text.strip() else START

    @property
    def vocabulary(self) -> Vocabulary:
        return VOCABULARY

    @property
    def files(self) -> "GameFiles":
        from engines.reversi.files import ReversiFiles

        return ReversiFiles(self)

    def load_kernels(self, progress: Progress | None = None) -> None:
        from engines.kernel_cache import load_kernels

        load_kernels("engines.reversi.kernel.backend", progress)

    def perft(self, position: Position, depth: int) -> int:
        self.load_kernels()
        from engines.reversi.kernel.backend import count_leaves

        return count_leaves(position, depth)

    def can_compile(self, evaluation: Evaluation) -> bool:
        return all(term in VOCABULARY.terms for term in evaluation.terms)

    def compiled_backend(self, evaluation: Evaluation, options: SearchOptions) -> Backend:
        self.load_kernels()
        from engines.reversi.kernel.backend import CompiledBackend

        return CompiledBackend(evaluation, options)


GAME = Reversi()
