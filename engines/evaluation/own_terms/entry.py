"""The C function through which a kernel calls a user's compiled terms. Written as LLVM IR, it compiles soonest.

It takes the address of a block of words, the kernel's own sum, the stage and the bitboards, and gives the evaluation
in hundredths. An exception cannot cross it, so it notes a failure in the block. It also notes what it is doing, for
the watchdog to read.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from engines.evaluation.linear import OWN_VALUE_LIMIT
from engines.evaluation.own_terms.outline import Perspective
from engines.evaluation.terms import Bitboards
from engines.search.compiling.intrinsics import I64
from engines.search.compiling.jit import callback

FAILED = 0
"""The place in the block that holds the number of a term that has failed, counted from 1."""
RUNNING = 1
"""Likewise of the term that is being called."""


class Layout(NamedTuple):
    """The places in a link's block of memory, after its first words."""

    boards: range
    """Those of the latest call, or of the one in which a term failed."""
    amounts: range
    """What each term gave last. They are followed by the weights, by stage and then by term."""

    @classmethod
    def of(cls, bitboards: Bitboards, terms: int) -> "Layout":
        first_amount = RUNNING + 1 + len(bitboards.names)
        return cls(range(RUNNING + 1, first_amount), range(first_amount, first_amount + terms))


class CompiledTerm(NamedTuple):
    """A term's machine code, and the arguments of each call of it."""

    code: Any
    """Numba's result of compiling it."""
    perspectives: tuple[Perspective, ...]


def compile_entry(terms: Sequence[CompiledTerm], bitboards: Bitboards, scale: int, divisor: int) -> Any:
    """The kernel's sum is multiplied by `scale`, the terms' is added, and the whole is divided by `divisor`."""
    layout = Layout.of(bitboards, len(terms))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, built_in, stage, *boards = cgutils.unpack_tuple(builder, values[0])
        block = builder.inttoptr(address, I64.as_pointer())
        weights = builder.gep(block, [builder.add(I64(layout.amounts.stop), builder.mul(stage, I64(len(terms))))])
        turned = [*map(builder.bswap, boards)] if bitboards.is_flipped else boards
        total = builder.mul(built_in, I64(scale))

        def note(place: int, word: Any) -> None:
            builder.store_atomic(word, builder.gep(block, [I64(place)]), "monotonic", 8)

        with cgutils.if_unlikely(builder, builder.icmp_signed("!=", builder.load(block), I64(0))):
            context.call_conv.return_value(builder, I64(0))  # the boards of the failure must stay
        for place, board in zip(layout.boards, boards, strict=True):
            note(place, board)
        for number, (code, perspectives) in enumerate(terms):
            context.add_linking_libs([code.library])
            note(RUNNING, I64(number + 1))
            amount = I64(0)
            for perspective in perspectives:
                arguments = [(turned if perspective.is_opponents else boards)[index] for index in perspective.boards]
                status, given = context.call_internal_no_propagate(builder, code.fndesc, code.signature, arguments)
                with cgutils.if_unlikely(builder, status.is_error):
                    note(FAILED, I64(number + 1))
                    note(RUNNING, I64(0))
                    context.call_conv.return_value(builder, I64(0))
                amount = builder.sub(amount, given) if perspective.is_opponents else builder.add(amount, given)
            builder.store(amount, builder.gep(block, [I64(layout.amounts[number])]))
            total = builder.add(total, builder.mul(amount, builder.load(builder.gep(weights, [I64(number)]))))
        note(RUNNING, I64(0))
        value = builder.sdiv(total, I64(divisor))
        for comparison, limit in ((">", I64(OWN_VALUE_LIMIT)), ("<", I64(-OWN_VALUE_LIMIT))):
            value = builder.select(builder.icmp_signed(comparison, value, limit), limit, value)
        return value

    # A C function's parameters are read from a Python function's, whose number differs from game to game.
    words = ", ".join(("block", "built_in", "stage", *bitboards.names))
    body = intrinsic(lambda _, words: (types.int64(words), emit))
    return callback(eval(f"lambda {words}: body(({words}))", {"body": body, "__name__": __name__}))
