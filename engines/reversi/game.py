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
from engines.reversi.rules import (
    BLACK,
    WHITE,
    AntiPosition,
    Position4x4,
    Position6x6,
    Position10x10,
    ReversiPosition,
    Rules,
)
from engines.reversi.terms import VOCABULARY, vocabulary_of
from engines.search.backend import Backend, Progress, SearchOptions

if TYPE_CHECKING:
    from engines.evaluation.training import Trainer
    from engines.records.files import GameFiles
    from engines.records.problems import Problem


class Reversi(Game):
    """Reversi of any size and aim. It is searched in plain Python."""

    side_names = MappingProxyType({BLACK: "Black", WHITE: "White"})
    unit = "discs"
    default_evaluation = "classic"
    greedy_evaluation = "discs"

    def __init__(self, rules: Rules, title: str) -> None:
        self.rules, self.name, self.title = rules, rules.game_name, title
        self.size, self.fewest_win = rules.geometry.size, rules.fewest_win
        """The board's width, and whether the side with fewer discs wins."""
        self.max_margin, self.typical_plies = rules.geometry.area, rules.geometry.area - 4
        self.decisive_lead = 1.25 * self.size
        self._start = rules.start()

    def start(self, text: str | None = None) -> Position:
        return parse_position(text, self.rules) if text and text.strip() else self._start

    @property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.rules.geometry)

    @property
    def files(self) -> "GameFiles":
        from engines.reversi.files import ReversiFiles

        return ReversiFiles(self, self.rules)

    @property
    def solved_empties(self) -> int:
        """With so few empty squares, a review solves the position. On 4×4 that is the whole game."""
        return self.typical_plies if self.size == 4 else 9

    @property
    def review_scale(self) -> ReversiScale:
        return ReversiScale(self, self.rules.geometry.area, self.solved_empties)

    def read_problem(self, line: str) -> "Problem | None":
        from engines.reversi.obf import read_problem

        return read_problem(line, self.rules)

    def points_text(self, winner: Side | None, margin: int) -> str:
        """The discs of Black and of White. The empty squares are counted so as to widen the gap."""
        area = self.rules.geometry.area
        black = area // 2 + (margin if (winner is BLACK) != self.fewest_win else -margin) // 2
        return f"{black}–{area - black}"


class StandardReversi(Reversi):
    """The game on 8×8 that the most discs win, which has kernels and trained pattern tables."""

    aliases = ("othello",)
    default_evaluation, original_evaluation = "network", "patterns"
    search_parameters = PARAMETERS
    solved_empties = 20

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

    def trainer(self, folder: Path) -> "Trainer":
        from engines.reversi.training.trainer import ReversiTrainer

        return ReversiTrainer(self, folder)


GAME = StandardReversi(ReversiPosition, "Reversi")
VARIANTS = (
    *(Reversi(rules, f"Reversi {rules.geometry}") for rules in (Position4x4, Position6x6, Position10x10)),
    Reversi(AntiPosition, "Anti-Reversi"),
)
