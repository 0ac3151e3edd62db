"""The proof's records and table, as Python sees them."""

from collections.abc import Sequence

import numpy as np

from engines.errors import InputError
from engines.morris.board import STONES
from engines.morris.kernel.index import open_tables
from engines.morris.rules import START, MorrisPosition
from engines.morris.search.kernel import proof
from engines.morris.search.kernel.moves import name_of, set_up
from engines.morris.search.kernel.proof import BUCKET_WORDS, FACT_BITS, KEPT_BITS, KEY_BITS, PLIES_SHIFT, WIN
from engines.retrograde.forward import Bound
from engines.retrograde.table import EndgameTable
from engines.score import MATE, WON
from engines.search.backend import Allowance
from engines.search.compiling.limits import allow

_MOST_SAVED = 1_000_000


class Prover:
    """One search of the placing phase, which keeps what it has proven."""

    def __init__(self, megabytes: int) -> None:
        bucket_bits = max(KEY_BITS - KEPT_BITS, (megabytes * 2**20 // (8 * BUCKET_WORDS)).bit_length() - 1)
        try:
            memory = np.full((BUCKET_WORDS << bucket_bits) + BUCKET_WORDS, 0, np.int64)
        except MemoryError:
            raise InputError(f"there is not enough memory for a table of {megabytes} MB: lower --hash") from None
        self._table = memory[-memory.ctypes.data // 8 % BUCKET_WORDS :][: BUCKET_WORDS << bucket_bits]
        self._state, self._root = proof.Proof.allocate(), proof.Step.allocate_row(2 * STONES + 1)[0]
        self._state.table_address, self._state.bucket_shift = self._table.ctypes.data, KEY_BITS - bucket_bits

    @property
    def nodes(self) -> int:
        return int(self._state.nodes)

    def use_tables(self, tables: Sequence[EndgameTable]) -> None:
        self._entries = {table.endgame.name: table.entries for table in tables}
        self._tables = open_tables(self._entries)
        self.bound(START, 0, Allowance(nodes=0))  # Numba's first call with a record is slow, and belongs to no move

    def bound(self, position: MorrisPosition, bar: int, allowance: Allowance) -> Bound | None:
        state, plies = self._state, proof.plies_left(*position.hands)
        state.root_plies, offset = plies, MATE - WIN - plies
        set_up(self._root, position)
        allow(state, allowance)
        own_bar = bar - offset if bar >= WON else bar + offset if bar <= -WON else bar
        value = proof.bound(state, self._tables, self._root, own_bar)
        if state.stopped:
            return None
        move = name_of(int(state.root_move)) if value >= own_bar else None
        return Bound(value + offset if value > 0 else value - offset if value < 0 else 0, move)

    def known(self, fewest_plies: int) -> bytes:
        """Little-endian pairs of a key and its facts, for the positions with at least so many plies left."""
        (places,) = np.nonzero(self._table & 31 << PLIES_SHIFT >= fewest_plies << PLIES_SHIFT)
        facts = self._table[places] & (1 << FACT_BITS) - 1
        kept = self._table[places] >> FACT_BITS & (1 << KEPT_BITS) - 1
        keys = places // BUCKET_WORDS << int(self._state.bucket_shift) | kept
        return np.column_stack([keys, facts])[np.argsort(facts)[-_MOST_SAVED:]].astype("<i8").tobytes()

    def restore(self, known: bytes) -> None:
        words = np.frombuffer(known, "<i8", len(known) // 8).astype(np.int64)
        proof.restore(self._state, words.ctypes.data, len(words) // 2)
