"""Machine operations that only the Reversi kernels need."""

from typing import Any

from llvmlite import ir

from engines.search.compiling.intrinsics import I64, operation


@operation
def store_shared(builder: Any, address: Any, value: Any) -> Any:
    """Writes a word that another thread reads."""
    builder.store_atomic(value, builder.inttoptr(address, I64.as_pointer()), "monotonic", 8)
    return value


@operation
def folded_product(builder: Any, left: Any, right: Any) -> Any:
    """The two halves of the 128-bit product, combined. Every bit of it depends on every bit of the factors."""
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(left, wide), builder.zext(right, wide))
    return builder.xor(builder.trunc(product, I64), builder.trunc(builder.lshr(product, wide(64)), I64))
