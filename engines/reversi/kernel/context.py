"""Sets up the memory that a search runs in: its evaluation, its table and its threads' states."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import numpy as np
import numpy.typing as npt

from engines.evaluation.linear import Evaluation
from engines.reversi.kernel.evaluate import DIVISOR
from engines.reversi.kernel.indices import ROW_BYTES
from engines.reversi.kernel.solver_table import SMALL_TABLE_BYTES
from engines.reversi.kernel.state import FIRST_SLOT, MAX_PLY, NO_SQUARE, STAGES, Search
from engines.reversi.kernel.table import BUCKET_BYTES
from engines.reversi.network import Network
from engines.reversi.parameters import PARAMETERS
from engines.reversi.pattern_terms import NETWORK_TERM, slot_of
from engines.reversi.patterns import FAMILIES, SHAPES, STARTS, TABLE_SIZE
from engines.reversi.probcut import ProbCut, ending_probe_depth, probe_depth
from engines.reversi.tables import KNOTS, STAGES_PER_KNOT, PatternTables
from engines.score import HUNDREDTHS, WON
from engines.search.backend import MAX_DEPTH, Allowance
from engines.search.compiling.intrinsics import CLOCK_ADDRESS, NEVER, clock_deadline
from engines.search.parameters import with_defaults

Array = npt.NDArray[Any]
_CACHE_LINE = 64


def aligned_bytes(size: int) -> Array:
    """Zeros that begin on a cache line."""
    block = np.zeros(size + _CACHE_LINE, np.uint8)
    return block[-block.ctypes.data % _CACHE_LINE :][:size]


def new_table(megabytes: int) -> Array:
    table = aligned_bytes(1 << (megabytes * 2**20).bit_length() - 1)
    table.fill(0)  # this maps the pages now, and not on the clock
    return table


@cache
def representatives() -> Array:
    """For each entry of the tables, the lower of itself and its mirror image."""
    lowest = np.arange(TABLE_SIZE)
    for family, start in zip(SHAPES, STARTS, strict=False):
        mirrored = np.array([start])
        for digit in family.mirror:
            mirrored = (np.arange(3)[:, None] * 3**digit + mirrored).ravel()
        entries = lowest[start : start + family.size]
        np.minimum(entries, mirrored, out=entries)
    return lowest


@lru_cache(maxsize=4)
def _paired_knots(tables: PatternTables) -> Array:
    """The tables as `weighted_sum` reads them."""
    weights = np.frombuffer(tables.weights, np.int16).reshape(KNOTS, TABLE_SIZE)
    weights = weights.take(representatives(), axis=1).astype(np.int32)
    return np.ascontiguousarray(weights[:-1] + (weights[1:] << 16))


@lru_cache(maxsize=4)
def _aligned(network: Network) -> Array:
    weights = aligned_bytes(2 * len(network.weights))
    weights[:] = np.frombuffer(network.weights, np.uint8)
    return weights


@lru_cache(maxsize=4)
def _largest_sum(tables: PatternTables) -> int:
    sizes = np.abs(np.frombuffer(tables.weights, np.int16).reshape(KNOTS, TABLE_SIZE))
    return int((np.maximum.reduceat(sizes, STARTS, axis=1) @ np.array([family.lanes for family in FAMILIES])).max())


@lru_cache(maxsize=4)
def _midgame_errors(probcut: ProbCut) -> tuple[Array, Array]:
    """Of an evaluation and of a probe. A search that passes the end of the game gets some that nothing clears."""
    static, probe = np.full((2, STAGES, MAX_DEPTH + 1), float(WON))
    for stage in range(STAGES):
        for depth in range(1, STAGES - stage):
            static[stage, depth] = probcut.midgame_error(stage, 0, depth)
            probe[stage, depth] = probcut.midgame_error(stage, probe_depth(depth), depth)
    return static, probe


def _fill_ending_errors(state: Search, probcut: ProbCut) -> None:
    for empties in range(1, 64):
        state.static_ending_errors[empties] = HUNDREDTHS * probcut.ending_error(empties, 0)
        state.probe_ending_errors[empties] = HUNDREDTHS * probcut.ending_error(empties, ending_probe_depth(empties))


@lru_cache(maxsize=16)
def _prepared(evaluation: Evaluation) -> tuple[Array, list[Array]]:
    """A state that holds the evaluation, to be copied, and the arrays that it points to."""
    template = np.zeros(1, Search.dtype)
    state: Any = template.view(np.recarray)[0]
    scales = np.zeros((STAGES, len(FAMILIES), 2), np.int64)
    for stage in range(STAGES):
        blended = {term.name: weights for term, weights in evaluation.blended(stage)}
        for name in blended.keys() & FIRST_SLOT.keys():
            row = state.weights[stage, FIRST_SLOT[name] :]
            row[: len(blended[name])] = np.array(blended[name]) * (DIVISOR // evaluation.divisor)
        (state.network_scales[stage],) = blended.get(NETWORK_TERM, [0])
        later = stage % STAGES_PER_KNOT
        for number, family in enumerate(FAMILIES):
            scale = blended[family.term][slot_of(family)] if family.term in blended else 0
            earlier = scale * (STAGES_PER_KNOT - later)
            scales[stage, number] = earlier, scale * later - (earlier << 16)
    state.uses_plain_terms = bool(evaluation.weights.keys() & FIRST_SLOT.keys())
    state.uses_square_table = "squares" in evaluation.weights
    state.clock_address = CLOCK_ADDRESS
    if not (scales.any() or state.network_scales.any()):
        return template, []
    assert evaluation.vocabulary.tables
    tables: PatternTables = evaluation.vocabulary.tables.content
    weights = _paired_knots(tables)
    state.patterns_address, state.scales_address = weights.ctypes.data, scales.ctypes.data
    state.scales_are_even = (scales == scales[:, :1]).all() and _largest_sum(tables) < 2**15
    if tables.probcut:
        state.uses_probcut = 1
        _fill_ending_errors(state, tables.probcut)
    if not (tables.network and state.network_scales.any()):
        return template, [weights, scales]
    state.network_address = (network := _aligned(tables.network)).ctypes.data
    return template, [weights, scales, network]


class ReversiSearcher:
    """One thread's state, with all that its addresses point to."""

    def __init__(
        self,
        evaluation: Evaluation,
        table: Array,
        *,
        selective: bool = True,
        parameters: Mapping[str, int] | None = None,
    ) -> None:
        template, arrays = _prepared(evaluation.built_in_part)
        indices = aligned_bytes((MAX_PLY + 1) * ROW_BYTES)
        small_table = aligned_bytes(SMALL_TABLE_BYTES)
        self._kept_alive = [table, small_table, indices, *arrays]
        self.state: Search = template.copy().view(np.recarray)[0]
        state = self.state
        state.indices_address, state.small_table_address = indices.ctypes.data, small_table.ctypes.data
        state.table_address, state.table_mask = table.ctypes.data, len(table) // BUCKET_BYTES - 1
        self.link = evaluation.link(DIVISOR)
        if self.link:
            state.terms_function, state.terms_block = self.link.function_address, self.link.block_address
        state.selective = selective
        state.uses_probcut &= selective
        for name, value in with_defaults(PARAMETERS, parameters or {}).items():
            setattr(state, name, value)
        if state.uses_probcut:
            assert evaluation.vocabulary.tables
            static, probe = _midgame_errors(evaluation.vocabulary.tables.content.probcut)
            state.static_margins[:] = state.probcut_static_confidence * static
            state.probe_margins[:] = state.probcut_confidence * probe
        self.begin(Allowance())

    def begin(self, allowance: Allowance, share: int = 1) -> None:
        """Start a move, with one `share`th of its nodes."""
        self._stop = allowance.stop
        state = self.state
        state.node_limit = NEVER if allowance.nodes is None else min(allowance.nodes, NEVER) // share
        state.deadline = clock_deadline(allowance.deadline)
        state.stop_address = allowance.stop.address
        state.generation += 1
        state.root_square = NO_SQUARE
        state.stopped = state.nodes = state.next_check = 0
        state.cutoffs = state.first_move_cutoffs = state.table_probes = state.table_hits = 0
