"""A user's terms as machine code, which is held to what the same functions give in plain Python."""

import ctypes
import gc
import math
import warnings
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from numba import int64

from engines.evaluation.own_terms import bits
from engines.evaluation.own_terms.entry import FAILED, RUNNING, CompiledTerm, Layout, compile_entry
from engines.evaluation.own_terms.errors import TermError, no_answer, read_numba_error
from engines.evaluation.own_terms.outline import TermOutline
from engines.evaluation.own_terms.program import AMOUNTS_PER_UNIT, Program, sample_positions
from engines.evaluation.own_terms.translate import Translator
from engines.evaluation.own_terms.watchdog import WATCHDOG
from engines.evaluation.terms import Feature
from engines.position import Position
from engines.search.compiling.jit import signed

_WORD_ADVICE = (
    "Compiled integers have 64 bits: mask `<<` and `~` with bits.ALL, write `board != 0` for `board > 0`, "
    "and divide a negative number with `//`, not `>>`"
)


class NativeTerms:
    """Some terms of a program, compiled into one C function. Every method raises TermError."""

    def __init__(self, program: Program, names: Sequence[str], kernel_divisor: int, divisor: int) -> None:
        assert program.bitboards
        self._program, self._bitboards = program, program.bitboards
        self._outlines = [program.outlines[name] for name in names]
        self._layout = Layout.of(self._bitboards, len(names))
        translator = Translator(program.file, program.tree)
        terms = [self._compile(translator, outline) for outline in self._outlines]
        self._function = compile_entry(terms, self._bitboards, divisor // kernel_divisor, divisor)
        self.address: int = self._function.address
        self._call = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * (3 + len(self._layout.boards)))(self.address)

    def new_block(self, weights: Sequence[int]) -> "array[int]":
        return array("q", [0] * self._layout.amounts.stop + list(weights))

    def compare(self, position: Position, plain: Mapping[str, Sequence[Feature]] | None = None) -> None:
        """Each term's amount must be the one that plain Python gives."""
        block = self.new_block([0] * len(self._outlines))
        self._call(block.buffer_info()[0], 0, 0, *map(signed, self._bitboards.read(position)))
        self.check(block)
        for outline, place in zip(self._outlines, self._layout.amounts, strict=True):
            features = plain[outline.name] if plain else self._program.features(outline.name, position)
            if (expected := sum(amount for _, amount, _ in features)) != block[place]:
                fast, slow = block[place] / AMOUNTS_PER_UNIT, expected / AMOUNTS_PER_UNIT
                raise self._differs(outline, f"gives {fast:.10g} when compiled and {slow:.10g}", position)

    def check(self, block: "array[int]") -> None:
        """If a term has failed, plain Python meets the same fault on the same bitboards, and knows the line."""
        if block[FAILED]:
            outline = self._outlines[block[FAILED] - 1]
            boards = self._boards_in(block)
            position = self._bitboards.text(boards)
            self._program.features_of_boards(outline, boards, position)
            raise self._differs(outline, "fails when compiled, though not", position)

    def call_under_way(self, block: "array[int]") -> tuple[int, ...] | None:
        return (block[RUNNING], *self._boards_in(block)) if block[RUNNING] else None

    def hang(self, call: tuple[int, ...], seconds: float) -> TermError:
        outline, where = self._outlines[call[0] - 1], f" in the position {self._bitboards.text(call[1:])}"
        return TermError(self._program.file, outline.line, f"{outline.name} {no_answer(seconds, where)}")

    def _boards_in(self, block: "array[int]") -> list[int]:
        return [block[place] & bits.ALL for place in self._layout.boards]

    def _differs(self, outline: TermOutline, how: str, position: object) -> TermError:
        cause = f"{outline.name} {how} in plain Python, in the position {position}. {_WORD_ADVICE}"
        return TermError(self._program.file, outline.line, cause)

    def _compile(self, translator: Translator, outline: TermOutline) -> CompiledTerm:
        program, arguments = self._program, (int64,) * len(outline.perspectives[0].boards)
        try:
            with warnings.catch_warnings(action="ignore"):
                term = translator.function(getattr(program.module, outline.name), outline.line, is_term=True)
                term.compile(int64(*arguments))
        except TermError:
            raise
        except Exception as error:  # Numba raises many kinds
            line, cause = read_numba_error(str(error), program.file)
            cause = f"cannot compile {outline.name}: {cause}. Without @compiled it works, more slowly"
            raise TermError(program.file, line or outline.line, cause) from None
        return CompiledTerm(term.overloads[arguments], outline.perspectives)


_compiled: dict[tuple[object, ...], NativeTerms] = {}


def native_terms(
    program: Program,
    names: Sequence[str],
    kernel_divisor: int = 1,
    divisor: int = 1,
    on_compiled: Callable[[], None] = lambda: None,
) -> NativeTerms:
    """These terms as machine code, which has been seen to agree with plain Python."""
    key = (program, *names, kernel_divisor, divisor)
    if key not in _compiled:
        with _collector_paused():
            native = NativeTerms(program, names, kernel_divisor, divisor)
        on_compiled()
        for position in sample_positions(program.game):
            native.compare(position)
        _compiled[key] = native
    return _compiled[key]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Numba makes so many objects that looking for garbage among them slows a compilation down."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class NativeLink:
    """The `KernelLink` of one thread: compiled terms, and a block of memory with their weights."""

    def __init__(
        self, program: Program, names: Sequence[str], weights: Sequence[int], divisor: int, kernel_divisor: int
    ) -> None:
        common = math.lcm(kernel_divisor, divisor)
        self._native = native_terms(program, names, kernel_divisor, common)
        self._block = self._native.new_block([weight * (common // divisor) for weight in weights])
        self.function_address = self._native.address
        self.block_address = self._block.buffer_info()[0]
        WATCHDOG.links.add(self)

    def call_under_way(self) -> tuple[int, ...] | None:
        return self._native.call_under_way(self._block)

    def hang(self, call: tuple[int, ...], seconds: float) -> TermError:
        return self._native.hang(call, seconds)

    def check(self) -> None:
        self._native.check(self._block)
