"""Machine operations for kernels, as portable LLVM IR on int64."""

import ctypes
import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

AnyRecord = TypeVar("AnyRecord")

I32, I64 = ir.IntType(32), ir.IntType(64)
NEVER = 2**63 - 1

# CPython exports its own `perf_counter`, callable without the GIL. The public function exists from 3.13.
_HAS_PUBLIC_CLOCK = hasattr(ctypes.pythonapi, "PyTime_PerfCounterRaw")
_CLOCK = getattr(ctypes.pythonapi, "PyTime_PerfCounterRaw" if _HAS_PUBLIC_CLOCK else "_PyTime_GetPerfCounter")
CLOCK_ADDRESS = ctypes.cast(_CLOCK, ctypes.c_void_p).value or 0
"""It differs in each process, so it reaches a cached kernel as data."""


def operation(emit: Callable[..., Any]) -> Callable[..., int]:
    """Turn `emit(builder, *operands)` into a function from one to three int64 to an int64."""
    arity = emit.__code__.co_argcount - 1
    typed = types.int64(*[types.int64] * arity), lambda context, builder, signature, values: emit(builder, *values)
    # Numba reads the number of operands from the typing function's parameters.
    typers: list[Callable[..., Any]] = [lambda _, a: typed, lambda _, a, b: typed, lambda _, a, b, c: typed]
    typer = typers[arity - 1]
    typer.__name__ = emit.__name__
    return cast(Callable[..., int], intrinsic(typer))


@operation
def popcount(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@operation
def lowest_square(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, ir.IntType(1)(0))


@operation
def without_lowest(builder: Any, bits: Any) -> Any:
    """Numba's own `bits & (bits - 1)` is undefined at bit 63, where the subtraction overflows."""
    return builder.and_(bits, builder.sub(bits, I64(1)))


@operation
def shift_right(builder: Any, bits: Any, count: Any) -> Any:
    """Fills with zeros, where `>>` would copy the sign."""
    return builder.lshr(bits, count)


@operation
def wrapping_multiply(builder: Any, left: Any, right: Any) -> Any:
    return builder.mul(left, right)


@operation
def wrapping_subtract(builder: Any, left: Any, right: Any) -> Any:
    return builder.sub(left, right)


@operation
def divide_towards_zero(builder: Any, dividend: Any, divisor: Any) -> Any:
    return builder.sdiv(dividend, divisor)


@operation
def swap_bytes(builder: Any, bits: Any) -> Any:
    """Turns a board upside down."""
    return builder.bswap(bits)


def _word(builder: Any, address: Any, index: Any) -> Any:
    return builder.gep(builder.inttoptr(address, I64.as_pointer()), [index])


@operation
def load(builder: Any, address: Any, index: Any) -> Any:
    """The int64 at `index` of the array at `address`, which the caller keeps alive."""
    return builder.load(_word(builder, address, index))


@operation
def store(builder: Any, address: Any, index: Any, value: Any) -> Any:
    builder.store(value, _word(builder, address, index))
    return value


@operation
def prefetch(builder: Any, address: Any, index: Any) -> Any:
    """Starts to fetch what `load` will read, so that other work hides the wait."""
    pointer = builder.bitcast(_word(builder, address, index), cgutils.voidptr_t)
    signature = ir.FunctionType(ir.VoidType(), [pointer.type, I32, I32, I32])
    for_reading, keep_in_all_caches, as_data = I32(0), I32(3), I32(1)
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(function, [pointer, for_reading, keep_in_all_caches, as_data])
    return index


def _type_neighbour(_: Any, record: Any, steps: Any) -> Any:
    return record(record, types.int64), lambda context, builder, signature, values: builder.gep(values[0], [values[1]])


def _type_copy_start(_: Any, target: Any, source: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        cgutils.raw_memcpy(builder, *values, itemsize=1)

    return types.void(target, source, types.int64), emit


def _type_call_address(_: Any, address: Any, words: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function = builder.inttoptr(values[0], ir.FunctionType(I64, [I64] * len(words)).as_pointer())
        return builder.call(function, cgutils.unpack_tuple(builder, values[1]))

    return types.int64(types.int64, types.UniTuple(types.int64, len(words))), emit


_neighbour, _copy_start, _call_address = map(intrinsic, (_type_neighbour, _type_copy_start, _type_call_address))

if TYPE_CHECKING:

    def neighbour(record: AnyRecord, steps: int) -> AnyRecord:
        """The record `steps` further along a row from `Record.allocate_row`. Nothing checks the row's ends."""

    def copy_start(target: AnyRecord, source: AnyRecord, size: int) -> None:
        """Copy the first `size` bytes of a record."""

    def call_address(address: int, words: tuple[int, ...]) -> int:
        """Call a C function from so many int64 to an int64, such as a `jit.callback`."""
else:
    neighbour, copy_start, call_address = _neighbour, _copy_start, _call_address


@operation
def load_shared(builder: Any, address: Any) -> Any:
    """Reads a word that another thread writes. A plain read would be hoisted out of the loop."""
    return builder.load_atomic(builder.inttoptr(address, I64.as_pointer()), "monotonic", 8)


@operation
def read_clock(builder: Any, address: Any) -> Any:
    """`time.perf_counter_ns()`, given CLOCK_ADDRESS."""
    if not _HAS_PUBLIC_CLOCK:
        return builder.call(builder.inttoptr(address, ir.FunctionType(I64, []).as_pointer()), [])
    with builder.goto_entry_block():
        result = builder.alloca(I64)
    builder.call(builder.inttoptr(address, ir.FunctionType(I32, [result.type]).as_pointer()), [result])
    return builder.load(result)


def clock_deadline(deadline: float) -> int:
    """A `time.perf_counter` deadline on the scale of `read_clock`, whose origin differs on some systems."""
    if math.isinf(deadline):
        return NEVER
    if _HAS_PUBLIC_CLOCK:
        return int(deadline * 1e9)
    now: int = ctypes.PYFUNCTYPE(ctypes.c_int64)(CLOCK_ADDRESS)()
    return now + int((deadline - time.perf_counter()) * 1e9)
