"""What stands for Python's integers in a compiled term: 64-bit words that wrap, and `bits.squares` of one."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from engines.evaluation.own_terms.program import AMOUNTS_PER_UNIT, MAX_AMOUNT
from engines.search.compiling.intrinsics import I64, operation

_WHOLE = types.Integer | types.Boolean
_DOUBLE = ir.DoubleType()


def _on_words(usual: Callable[[Any, Any], Any], emit: Callable[[Any, Any, Any], Any]) -> Any:
    """`emit` for whole numbers, where Numba's own overflow is undefined. Other types keep the `usual` operator."""

    def choose(typing: Any, left: Any, right: Any) -> Any:
        if isinstance(left, _WHOLE) and isinstance(right, _WHOLE):
            return types.int64(types.int64, types.int64), lambda context, builder, _, values: emit(builder, *values)
        typed = typing.resolve_function_type(usual, (left, right), {})
        if typed is None:
            raise TypingError(f"{usual.__name__} does not work on {left} and {right}")
        return typed, lambda context, builder, _, values: context.get_function(usual, typed)(builder, values)

    return intrinsic(choose)


def _shift(name: str) -> Callable[[Any, Any, Any], Any]:
    def emit(builder: Any, word: Any, count: Any) -> Any:
        return builder.select(builder.icmp_unsigned("<", count, I64(64)), getattr(builder, name)(word, count), I64(0))

    return emit


add = _on_words(operator.add, ir.IRBuilder.add)
subtract = _on_words(operator.sub, ir.IRBuilder.sub)
multiply = _on_words(operator.mul, ir.IRBuilder.mul)
shift_left = _on_words(operator.lshift, _shift("shl"))
shift_right = _on_words(operator.rshift, _shift("lshr"))


@operation
def bit_length(builder: Any, word: Any) -> Any:
    return builder.sub(I64(64), builder.ctlz(word, ir.IntType(1)(0)))


class _SquareIterator(types.SimpleIteratorType):  # type: ignore[misc]
    """A pointer to the squares that are left."""


class _Squares(types.SimpleIterableType):  # type: ignore[misc]
    """A word."""


_ITERATOR = _SquareIterator("square_iterator", types.int64)
_SQUARES = _Squares("bits.squares", _ITERATOR)
register_model(_Squares)(lambda manager, kind: models.PrimitiveModel(manager, kind, I64))
register_model(_SquareIterator)(lambda manager, kind: models.PrimitiveModel(manager, kind, I64.as_pointer()))


def _type_squares(_: Any, board: Any) -> Any:
    if not isinstance(board, _WHOLE):
        raise TypingError(f"bits.squares takes a bitboard, not {board}")
    return _SQUARES(types.int64), lambda context, builder, signature, values: values[0]


def _start_squares(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return cgutils.alloca_once_value(builder, values[0])


def _next_square(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    left = builder.load(values[0])
    result.set_valid(builder.icmp_unsigned("!=", left, I64(0)))
    result.yield_(builder.and_(builder.cttz(left, ir.IntType(1)(0)), I64(63)))
    builder.store(builder.and_(left, builder.sub(left, I64(1))), values[0])


squares = intrinsic(_type_squares)
lower_builtin("getiter", _Squares)(_start_squares)
lower_builtin("iternext", _SquareIterator)(iternext_impl(RefType.UNTRACKED)(_next_square))


def _require(context: Any, builder: Any, condition: Any) -> None:
    with cgutils.if_unlikely(builder, builder.not_(condition)):
        context.call_conv.return_user_exc(builder, ValueError)


def _require_within(context: Any, builder: Any, word: Any, low: int, high: int) -> Any:
    _require(context, builder, builder.icmp_unsigned("<=", builder.sub(word, I64(low)), I64(high - low)))
    return word


def _type_thousandths(_: Any, amount: Any) -> Any:
    """As `program._thousandths`, and for `bits.squares` too."""

    def of_squares(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.mul(builder.ctpop(values[0]), I64(AMOUNTS_PER_UNIT))

    def of_whole(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.mul(_require_within(context, builder, values[0], -MAX_AMOUNT, MAX_AMOUNT), I64(AMOUNTS_PER_UNIT))

    def of_fraction(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        size, nearest = (builder.module.declare_intrinsic(name, [_DOUBLE]) for name in ("llvm.fabs", "llvm.rint"))
        _require(context, builder, builder.fcmp_ordered("<=", builder.call(size, values), _DOUBLE(MAX_AMOUNT)))
        return builder.fptosi(builder.call(nearest, [builder.fmul(values[0], _DOUBLE(AMOUNTS_PER_UNIT))]), I64)

    if amount == _SQUARES:
        return types.int64(amount), of_squares
    if isinstance(amount, _WHOLE):
        return types.int64(types.int64), of_whole
    if isinstance(amount, types.Float):
        return types.int64(types.float64), of_fraction
    raise TypingError(f"a compiled term gives a number, or bits.squares, or yields (square, amount), and not {amount}")


def _type_item_thousandths(typing: Any, item: Any) -> Any:
    """Of what a term yields: a square, which counts one, or (square, amount)."""
    is_pair = isinstance(item, types.BaseTuple) and len(item) == 2
    square, amount = item if is_pair else (item, types.int64)
    if not isinstance(square, types.Integer):
        raise TypingError(f"a compiled term yields a square's index, or (index, amount), and not {item}")
    typed, convert = _type_thousandths(typing, amount)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        index, size = cgutils.unpack_tuple(builder, values[0]) if is_pair else (values[0], I64(1))
        _require_within(context, builder, context.cast(builder, index, square, types.int64), 0, 63)
        return convert(context, builder, typed, [context.cast(builder, size, amount, typed.args[0])])

    return types.int64(item), emit


def _type_checked_total(_: Any, total: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        limit = MAX_AMOUNT * AMOUNTS_PER_UNIT
        return _require_within(context, builder, values[0], -limit, limit)

    return types.int64(types.int64), emit


thousandths = intrinsic(_type_thousandths)
item_thousandths = intrinsic(_type_item_thousandths)
checked_total = intrinsic(_type_checked_total)
