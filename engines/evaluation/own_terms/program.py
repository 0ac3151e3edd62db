"""A user's file, running in this process as plain Python. That is what its terms mean, compiled or not."""

import ast
import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from types import ModuleType
from typing import Any

from engines.evaluation.own_terms import bits
from engines.evaluation.own_terms.errors import TermError, raised_in
from engines.evaluation.own_terms.outline import TermOutline
from engines.evaluation.own_terms.watchdog import WATCHDOG
from engines.evaluation.terms import EvaluatedGame, Feature
from engines.position import Position

AMOUNTS_PER_UNIT = 1000
MAX_AMOUNT = 100_000
"""With the bound on weights, it keeps every sum within 64 bits."""
FLIPPED = 56
"""Turns a square's index upside down, by XOR."""
_SAMPLE_GAMES, _PLIES_BETWEEN_SAMPLES = 2, 3


class _Unusable(Exception):
    """A term has given something that is no amount, or no square."""


class Program:
    """A user's file, loaded in this process. Making one runs the file. Every method raises TermError."""

    def __init__(self, game: EvaluatedGame, file: str, tree: ast.Module, outlines: Iterable[TermOutline]) -> None:
        self.game, self.file, self.tree = game, file, tree
        self.outlines = {outline.name: outline for outline in outlines}
        vocabulary = game.vocabulary
        self.bitboards = vocabulary.bitboards
        self._squares: dict[Any, int] = {
            key: index for index, name in enumerate(vocabulary.squares) for key in (index, name)
        }
        self._latest: tuple[Position | None, tuple[int, ...], bool] = None, (), False
        self._tried: set[str] = set()
        WATCHDOG.files.add(file)
        # A dataclass in the file looks its module up by name.
        self.module = ModuleType(f"_own_terms_{id(self)}")
        sys.modules[self.module.__name__] = self.module
        try:
            exec(compile(tree, file, "exec", dont_inherit=True), vars(self.module))
        except (Exception, SystemExit) as error:
            raise raised_in(file, error) from None

    def features(self, name: str, position: Position) -> list[Feature]:
        outline = self.outlines[name]
        if not outline.perspectives:
            return self._call(outline, [position], position)
        assert self.bitboards
        latest = self._latest
        if latest[0] is not position:
            is_flipped = bool(self.bitboards.is_flipped and self.bitboards.is_flipped(position))
            latest = self._latest = position, self.bitboards.read(position), is_flipped
        return self.features_of_boards(outline, latest[1], position, is_flipped=latest[2])

    def features_of_boards(
        self, outline: TermOutline, boards: Sequence[int], position: object, *, is_flipped: bool = False
    ) -> list[Feature]:
        """`position` is only named in errors."""
        assert self.bitboards
        features: list[Feature] = []
        for perspective in outline.perspectives:
            turns = perspective.is_opponents and self.bitboards.is_flipped is not None
            arguments = [bits.flip(boards[index]) if turns else boards[index] for index in perspective.boards]
            sign, mirror = -1 if perspective.is_opponents else 1, FLIPPED if turns != is_flipped else 0
            features += [
                (0, sign * amount, None if square is None else square ^ mirror)
                for _, amount, square in self._call(outline, arguments, position)
            ]
        return features

    def try_out(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self._tried:
                for position in sample_positions(self.game):
                    self.features(name, position)
                self._tried.add(name)

    def _call(self, outline: TermOutline, arguments: Sequence[object], position: object) -> list[Feature]:
        result = None
        try:
            result = getattr(self.module, outline.name)(*arguments)
            if result is None or isinstance(result, str | int | float) or not isinstance(result, Iterable):
                return [(0, _thousandths(result), None)]
            features = list(self._by_square(result.items() if isinstance(result, dict) else result))
            _thousandths(sum(amount for _, amount, _ in features) / AMOUNTS_PER_UNIT)
        except _Unusable as error:
            frame = getattr(result, "gi_frame", None)  # a generator rests at the `yield` that is to blame
            line = frame.f_lineno if frame and frame.f_code.co_filename == self.file else outline.line
            raise TermError(self.file, line, f"{outline.name} gave {error}, in the position {position}") from None
        except (Exception, SystemExit) as error:
            raise raised_in(self.file, error, outline.line, position) from None
        return features

    def _by_square(self, items: Iterable[Any]) -> Iterator[Feature]:
        for item in items:
            is_pair = isinstance(item, tuple | list) and len(item) == 2
            square, amount = (item[0], _thousandths(item[1])) if is_pair else (item, AMOUNTS_PER_UNIT)
            index = self._squares.get(square) if isinstance(square, str) or hasattr(square, "__index__") else None
            if index is None:
                raise _Unusable(
                    f"{square!r:.80} as a square, which is a name or an index below {len(self._squares) // 2}"
                )
            yield 0, amount, index


def _thousandths(amount: Any) -> int:
    if amount is None:
        raise _Unusable("None where a number is needed (is a `return` missing?)")
    if not hasattr(amount, "__float__"):
        raise _Unusable(f"{amount!r:.80} where a number is needed")
    if not abs(amount) <= MAX_AMOUNT:
        advice = " (for a bitboard, return bits.squares of it)" if isinstance(amount, int) else ""
        raise _Unusable(f"{amount} where a finite number within ±{MAX_AMOUNT:,} is needed{advice}")
    return round(float(amount) * AMOUNTS_PER_UNIT)


@cache
def sample_positions(game: EvaluatedGame) -> list[Position]:
    """From all stages of a few random games, and always the same."""
    rng, samples = random.Random(0), []
    for _ in range(_SAMPLE_GAMES):
        position = game.start()
        for ply in range(2 * game.typical_plies):
            if not position.legal_moves():
                break
            if ply % _PLIES_BETWEEN_SAMPLES == 0:
                samples.append(position)
            position = position.play(rng.choice(position.legal_moves()))
    return samples
