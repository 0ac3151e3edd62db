"""How the builder and a game's kernels talk: a batch of indices goes out, and comes back with its links.

A link of zero or more is an index of the same table. A move that leaves the table is linked to its `result`.
"""

from typing import Annotated, Any

import numpy as np
from llvmlite import ir

from engines.search.compiling.intrinsics import I64, operation
from engines.search.compiling.jit import Record, Words, inline

CAPACITY = 8192
MOST_LINKS = 128
"""Of one index. Nothing checks it."""
OPEN = -1
_BYTE = ir.IntType(8)


class Batch(Record):
    """Indices of a table, and the links that a game's walker finds for them."""

    count: int
    indices: Annotated[Words, (CAPACITY,)]
    verdicts: Annotated[Words, (CAPACITY,)]
    """Forward only: OPEN, or the entry of an index that has no moves or stands for no position."""
    ends: Annotated[Words, (CAPACITY,)]
    """Each index's links end here, and begin where those of the one before it end."""
    used: int
    """The builder sets it to zero."""
    links: Annotated[Words, (CAPACITY * MOST_LINKS,)]


@inline
def add_link(batch: Batch, link: int) -> None:
    batch.links[batch.used] = link
    batch.used += 1


@inline
def result(entry: int) -> int:
    """The link to a position outside the table, which has this entry. It is its own inverse."""
    return ~entry


@operation
def load_byte(builder: Any, address: Any, index: Any) -> Any:
    return builder.zext(builder.load(builder.inttoptr(builder.add(address, index), _BYTE.as_pointer())), I64)


@operation
def store_byte(builder: Any, address: Any, index: Any, value: Any) -> Any:
    builder.store(builder.trunc(value, _BYTE), builder.inttoptr(builder.add(address, index), _BYTE.as_pointer()))
    return value


def address_of(data: bytes | bytearray) -> int:
    """For `load_byte`. The caller keeps `data` alive."""
    return int(np.frombuffer(data, np.uint8).ctypes.data)
