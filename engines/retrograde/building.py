"""Drives the compiled builder batch by batch, and keeps a checkpoint from which it can resume."""

import struct
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from engines.errors import Failure, InputError
from engines.retrograde.container import read_container, write_container
from engines.retrograde.endgame import Endgame, Walker
from engines.retrograde.entries import MOST_PLIES, plies_of
from engines.retrograde.table import EndgameTable, identity_of
from engines.search.compiling.kernel_cache import load_kernels

CHECKPOINT_SECONDS = 5.0
_COUNTERS = ("level", "cursor", "highest", "positions", "spread")
_SAVED = struct.Struct(f"<{len(_COUNTERS)}q")
_PLANES = ("entries", "escapes", "floors")


def build_table(
    endgame: Endgame, walker: Walker, checkpoint: Path, report: Callable[[str, float], None]
) -> EndgameTable:
    """`report` is told the activity and the share that is done. If it raises, the work so far is kept."""
    builder = _TableBuilder(endgame, walker, checkpoint)
    saved_at = time.monotonic()
    try:
        while builder.advance():
            report(*builder.progress())
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                builder.save()
                saved_at = time.monotonic()
    except Failure:
        raise
    except BaseException:
        builder.save()
        raise
    return builder.table()


class _TableBuilder:
    """A table under construction, in memory that a checkpoint saves whole."""

    def __init__(self, endgame: Endgame, walker: Walker, checkpoint: Path) -> None:
        load_kernels("engines.retrograde.kernel.builder", vectorise=False)
        from engines.retrograde.batch import Batch, address_of
        from engines.retrograde.kernel import builder

        self._kernels, self._endgame, self._walker, self._checkpoint = builder, endgame, walker, checkpoint
        self._identity = f"unfinished {identity_of(endgame)}"
        self._batch, self._build = Batch.allocate(), builder.Build.allocate()
        self._build.length = size = endgame.size
        self._memory = bytearray(len(_PLANES) * size + _SAVED.size)
        with suppress(InputError):  # without a sound checkpoint, the work begins again
            self._memory[:] = read_container(checkpoint, self._identity, len(self._memory))
        for number, plane in enumerate(_PLANES):
            setattr(self._build, plane, address_of(self._memory) + number * size)
        for name, value in zip(_COUNTERS, _SAVED.unpack(self._memory[-_SAVED.size :]), strict=True):
            setattr(self._build, name, value)

    def advance(self) -> bool:
        """Work through one batch. False when none is left."""
        build, batch = self._build, self._batch
        if plies_of(build.highest) > MOST_PLIES:
            raise Failure(f"{self._endgame.name} has wins of more than {MOST_PLIES} plies, which a table cannot hold")
        if build.cursor == build.length and build.level >= build.highest:
            return False
        self._kernels.select(build, batch)
        if build.level == 0:
            self._walker.forward(batch)
            self._kernels.count_moves(build, batch)
        else:
            self._walker.backward(batch)
            self._kernels.spread(build, batch)
        return True

    def progress(self) -> tuple[str, float]:
        build = self._build
        if build.level == 0:
            return "Counting moves", float(build.cursor / build.length / 2)
        return f"Working back, ply {plies_of(build.level)}", float(0.5 + build.spread / build.positions / 2)

    def save(self) -> None:
        self._memory[-_SAVED.size :] = _SAVED.pack(*(getattr(self._build, name) for name in _COUNTERS))
        write_container(self._checkpoint, self._identity, self._memory, compression=1)

    def table(self) -> EndgameTable:
        return EndgameTable(self._endgame, bytes(memoryview(self._memory)[: self._endgame.size]))
