"""The file of terms that a weights file names, as the rest of Arena sees it."""

import threading
from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from pathlib import Path, PureWindowsPath

from engines.evaluation.own_terms.errors import TermError
from engines.evaluation.own_terms.outline import outlines_in, parse_source
from engines.evaluation.own_terms.program import AMOUNTS_PER_UNIT, Program
from engines.evaluation.terms import EvaluatedGame, Feature, KernelLink, Term, Vocabulary
from engines.position import Position

WEIGHT = "weight"
"""The name of a user's term's one weight."""
_KEPT_POSITIONS = 20_000
_BATCH = 50


class OwnCode:
    """A user's file of terms.

    Making one only reads the source. Its terms are measured in a child process, unless `run_here` is called.
    """

    def __init__(
        self, game: EvaluatedGame, vocabulary: Vocabulary, name: str, source: str, path: Path | None = None
    ) -> None:
        self.game = game
        self.name = name
        """As the weights file has it."""
        self.source = source
        self.path = path
        """Where it was read, if that is known."""
        self.file = PureWindowsPath(name).name
        """What messages call it."""
        self._tree = parse_source(source, self.file)
        self._outlines = outlines_in(self._tree, self.file, vocabulary)
        self.terms = tuple(
            Term(
                outline.name,
                outline.description,
                (WEIGHT,),
                partial(self._features, outline.name),
                amounts_per_unit=AMOUNTS_PER_UNIT,
                is_compiled=outline.is_compiled,
            )
            for outline in self._outlines
        )
        self._program: Program | None = None
        self._measured: dict[Hashable, dict[str, list[Feature]]] = {}
        self._failure: tuple[Hashable, TermError] | None = None
        """The key of the last position that failed by itself."""
        self._lock = threading.Lock()

    def run_here(self) -> Program:
        """Run the file in this process, from now on. Never in the window's. Raises TermError."""
        if self._program is None:
            self._program = Program(self.game, self.file, self._tree, self._outlines)
        return self._program

    def try_here(self, names: Iterable[str]) -> None:
        """`run_here`, and then measure some positions with these terms."""
        self.run_here().try_out(names)

    def link(self, names: Sequence[str], weights: Sequence[int], divisor: int, kernel_divisor: int) -> KernelLink:
        """These terms as machine code. `weights` are theirs at each stage in turn, in hundredths times `divisor`."""
        from engines.evaluation.own_terms.native import NativeLink  # loads Numba

        return NativeLink(self.run_here(), names, weights, divisor, kernel_divisor)

    def measure_ahead(self, positions: Iterable[Position] = ()) -> None:
        """Have the child process check the file and measure these, so that later questions about them need not wait.

        It blocks, for seconds if there is something to compile, and may be called on any thread. Raises TermError.
        """
        waiting = [position for position in positions if position.key() not in self._measured]
        for first in range(0, len(waiting) or 1, _BATCH):
            self._ask_host(waiting[first : first + _BATCH])

    def _features(self, name: str, position: Position) -> list[Feature]:
        if self._program:
            return self._program.features(name, position)
        if (known := self._measured.get(position.key())) is None:
            # Or each move of a slider would wait for the same hang.
            if (failure := self._failure) and failure[0] == position.key():
                raise TermError(*failure[1].args)
            (known,) = self._ask_host([position])
        return known[name]

    def _ask_host(self, positions: Sequence[Position]) -> list[dict[str, list[Feature]]]:
        from engines.evaluation.own_terms.measuring import MEASURING_PROCESS

        try:
            answers = MEASURING_PROCESS.measure(self.game, self.file, self.source, positions)
        except TermError as error:
            self._failure = (positions[0].key(), error) if len(positions) == 1 else None
            raise
        with self._lock:
            self._measured.update(zip((position.key() for position in positions), answers, strict=True))
            while len(self._measured) > _KEPT_POSITIONS:
                del self._measured[next(iter(self._measured))]
        return answers
