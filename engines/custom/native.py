"""A user's compiled terms as one C function, which a cached kernel calls by its address.

The function takes the address of a block of words, the kernel's own sum, the stage and the bitboards, and gives the
evaluation in hundredths. An exception cannot cross it, so it notes a failure in the block, with the bitboards.
"""

import ctypes
import math
import re
import warnings
from array import array
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import numba

from engines.custom import bits
from engines.custom.errors import TermError
from engines.custom.operations import add, multiply
from engines.custom.program import Program
from engines.custom.translate import Translator
from engines.evaluation import OWN_VALUE_LIMIT, Evaluation, Feature
from engines.game import Position
from engines.intrinsics import divide_towards_zero, load, store, swap_bytes
from engines.jit import callback, checked, signed

_FAILED, _FIRST_BOARD = 0, 1
"""Places in the block. The bitboards are followed by each term's last amount, and then the weights by stage."""

_SOURCE = """
def weigh(block, stage, {boards}):
    total, weights = 0, add({first_weight}, multiply(stage, {count}))
    {terms}
    return total

def entry(block, built_in, stage, {boards}):
    try:
        total = add(weigh(block, stage, {boards}), multiply(built_in, {scale}))
    except Exception:
        store(block, {failed}, 1)
        {keep_boards}
        return 0
    return max(-{limit}, min({limit}, divide_towards_zero(total, {divisor})))
"""
_WORD_ADVICE = "Compiled integers have 64 bits: mask `<<` and `~` with bits.ALL, and write `board != 0` for `board > 0`"


class NativeTerms:
    def __init__(self, program: Program, names: Sequence[str], kernel_divisor: int, divisor: int) -> None:
        assert program.bitboards
        self._program, self._bitboards = program, program.bitboards
        self._outlines = [program.outlines[name] for name in names]
        self._first_amount = _FIRST_BOARD + len(self._bitboards.names)
        namespace: dict[str, Any] = {each.__name__: each for each in (load, store, swap_bytes, divide_towards_zero)}
        namespace |= {"add": add, "multiply": multiply, **self._compile_terms()}
        exec(self._source(divisor // kernel_divisor, divisor), namespace)
        namespace["weigh"] = checked(namespace["weigh"])
        self._function = callback(namespace["entry"])
        self.address: int = self._function.address
        self._call = ctypes.CFUNCTYPE(*[ctypes.c_int64] * (4 + len(self._bitboards.names)))(self.address)

    def new_block(self, weights: Sequence[int]) -> "array[int]":
        return array("q", [0] * (self._first_amount + len(self._outlines)) + list(weights))

    def compare(self, position: Position, plain: Mapping[str, Sequence[Feature]] | None = None) -> None:
        """Raises TermError unless each term's amount is the one that plain Python gives."""
        block = self.new_block([0] * len(self._outlines))
        self._call(block.buffer_info()[0], 0, 0, *map(signed, self._bitboards.read(position)))
        if block[_FAILED]:
            self.report_failure(block)
        for outline, amount in zip(self._outlines, block[self._first_amount :], strict=False):
            features = plain[outline.name] if plain else self._program.features(outline.name, position)
            if (expected := sum(amount for _, amount, _ in features)) != amount:
                cause = f"{outline.name} gives {amount / 1000:g} when compiled and {expected / 1000:g} in plain Python"
                raise TermError(
                    self._program.file, outline.line, f"{cause}, in the position {position}. {_WORD_ADVICE}"
                )

    def report_failure(self, block: "array[int]") -> NoReturn:
        """Plain Python meets the same fault on the same bitboards, and knows the line."""
        boards = [board & bits.ALL for board in block[_FIRST_BOARD : self._first_amount]]
        position = self._bitboards.text(boards)
        for outline in self._outlines:
            self._program.features_of_boards(outline, boards, position)
        # The terms that came before the failure have replaced these marks.
        block, mark = self.new_block([0] * len(self._outlines)), -(2**63)
        block[self._first_amount : self._first_amount + len(self._outlines)] = array("q", [mark] * len(self._outlines))
        self._call(block.buffer_info()[0], 0, 0, *map(signed, boards))
        outline = self._outlines[block.index(mark, self._first_amount) - self._first_amount]
        cause = f"{outline.name} fails when compiled, though not in plain Python, in the position {position}"
        raise TermError(self._program.file, outline.line, f"{cause}. {_WORD_ADVICE}")

    def _compile_terms(self) -> dict[str, object]:
        program, terms = self._program, {}
        translator = Translator(program.file, program.tree)
        for number, outline in enumerate(self._outlines):
            try:
                with warnings.catch_warnings(action="ignore"):
                    term = translator.function(getattr(program.module, outline.name), outline.line, is_term=True)
                    term.compile((numba.int64,) * len(outline.views[0].boards))
            except TermError:
                raise
            except Exception as error:  # Numba raises many kinds
                line, cause = _read_complaint(str(error), program.file)
                raise TermError(program.file, line or outline.line, f"cannot compile {outline.name}: {cause}") from None
            terms[f"term{number}"] = term
        return terms

    def _source(self, scale: int, divisor: int) -> str:
        boards, lines = self._bitboards.names, []
        for number, outline in enumerate(self._outlines):
            calls = []
            for view in outline.views:
                form = "swap_bytes({})" if view.is_opponents and self._bitboards.is_flipped else "{}"
                calls.append(f"term{number}({', '.join(form.format(boards[index]) for index in view.boards)})")
            amount = f"store(block, {self._first_amount + number}, {' - '.join(calls)})"
            lines.append(f"total += {amount} * load(block, weights + {number})")
        return _SOURCE.format(
            boards=", ".join(boards),
            first_weight=self._first_amount + len(lines),
            count=len(lines),
            terms="; ".join(lines),
            scale=scale,
            failed=_FAILED,
            keep_boards="; ".join(f"store(block, {place}, {name})" for place, name in enumerate(boards, _FIRST_BOARD)),
            limit=OWN_VALUE_LIMIT,
            divisor=divisor,
        )


class Link:
    """What one thread of a kernel needs to call an evaluation's own terms. Keep it alive while the kernel runs."""

    def __init__(self, program: Program, evaluation: Evaluation, kernel_divisor: int) -> None:
        divisor, names = math.lcm(kernel_divisor, evaluation.divisor), [term.name for term in evaluation.own_terms]
        self._native = program.native(names, kernel_divisor, divisor)
        stages = range(evaluation.vocabulary.last_stage + 1)
        blended = (weights[0] for stage in stages for term, weights in evaluation.blended(stage) if term.name in names)
        self._block = self._native.new_block([weight * (divisor // evaluation.divisor) for weight in blended])
        self.function_address = self._native.address
        self.block_address = self._block.buffer_info()[0]
        """Its first word is not 0 once a term has failed. The kernel must then stop."""

    def check(self) -> None:
        """Raises TermError if a term has failed, since the search's result then means nothing."""
        if self._block[_FAILED]:
            self._native.report_failure(self._block)


def _read_complaint(text: str, file: str) -> tuple[int | None, str]:
    """The line and the gist of one of Numba's long messages. The innermost place comes first in them."""
    text = re.sub(r"\x1b\[\d*m", "", text)
    place = re.search(rf'File "(?:[^"]*[/\\])?{re.escape(file)}", line (\d+)|{re.escape(file)} \((\d+)\)', text)
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("Failed in nopython")]
    ours = re.search(r"raised a specific error:\s+\w+: (?!Failed in)(.*)", text)
    cause = ours[1] if ours else lines[0] if lines else "Numba gave no reason"
    return int(place[1] or place[2]) if place else None, cause[:300]
