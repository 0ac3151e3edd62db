"""One thread's search, as Python sees it: positions, weights and moves go in and out of the records here."""

from collections.abc import Mapping, Sequence

import chess
import numpy as np

from engines.chess.kernel.board import perft, set_up
from engines.chess.kernel.evaluate import DIVISOR, NETWORK_DIVISOR, evaluate
from engines.chess.kernel.evaluate_network import take_network
from engines.chess.kernel.search import alpha_beta
from engines.chess.kernel.state import (
    BLACK,
    CASTLING,
    FIFTY_MOVES,
    FIRST_SLOT,
    KING,
    MAX_PLY,
    NO_MOVE,
    PLIES_LOOKED_BACK,
    PROMOTION,
    WHITE,
    Geometry,
    Node,
    Search,
)
from engines.chess.kernel.table import BUCKET_WORDS, GENERATIONS
from engines.chess.kernel.tables import geometry
from engines.chess.parameters import PARAMETERS
from engines.chess.rules import ChessPosition
from engines.chess.terms.network import TERM
from engines.evaluation.linear import Evaluation
from engines.position import Move
from engines.score import INFINITY, WON
from engines.search.backend import Allowance
from engines.search.compiling.jit import Words, signed
from engines.search.compiling.limits import allow
from engines.search.parameters import suited_to, with_defaults

_WIDEST_WINDOW = 600


def allocate_table(megabytes: int) -> Words:
    """The largest table of a power of two buckets that fits, with each bucket on a cache line."""
    words = 1 << (megabytes * 2**20 // 8).bit_length() - 1
    # Writing the zeros maps the pages now, and not on the clock.
    memory = np.full(words + BUCKET_WORDS, 0, np.int64)
    return memory[-memory.ctypes.data // 8 % BUCKET_WORDS :][:words]


class ChessSearcher:
    """One thread's search: its records, and the calls into the kernel."""

    def __init__(self) -> None:
        self.state = Search.allocate()
        self.nodes = Node.allocate_row(PLIES_LOOKED_BACK + MAX_PLY + 1)[PLIES_LOOKED_BACK:]
        """By ply."""
        self.root = self.nodes[0]
        self._chess960 = False
        for name in Geometry.dtype.names or ():
            setattr(self.state, name, getattr(geometry(), name))

    def equip(
        self, evaluation: Evaluation, table: Words, *, selective: bool, parameters: Mapping[str, int] | None = None
    ) -> None:
        """Call it once, before the first `take_up`."""
        state, self._table = self.state, table
        state.table_address, state.table_mask = table.ctypes.data, len(table) // BUCKET_WORDS - 1
        state.selective = selective
        known = suited_to(PARAMETERS, has_tables=bool(evaluation.vocabulary.tables))
        for name, value in with_defaults(known, parameters or {}).items():
            setattr(state, name, value)
        logarithms = np.log(np.maximum(1, np.arange(64)))
        state.reductions[:] = np.round(state.reduction_base + state.reduction_growth * np.outer(logarithms, logarithms))
        weights = dict(evaluation.built_in_part.weights)
        if (tables := evaluation.vocabulary.tables) and TERM in weights:
            (middle_weight,), (end_weight,) = weights.pop(TERM)
            state.network_weight = (end_weight << 32) + middle_weight
            take_network(state, tables.content)
        self._link = evaluation.link(NETWORK_DIVISOR if state.network_blocks else DIVISOR)
        if self._link:
            state.terms_function, state.terms_block = self._link.function_address, self._link.block_address
        state.placement_only = not state.network_blocks and set(weights) <= {"material", "piece_squares", "tempo"}
        for name, (middle, end) in weights.items():
            state.weights[FIRST_SLOT[name] :][: len(middle)] = (np.array(end, np.int64) << 32) + middle
        white = state.weights[FIRST_SLOT["piece_squares"] :][: 6 * 64].reshape(6, 64).copy()
        white[:KING] += state.weights[FIRST_SLOT["material"] :][:KING, None]
        state.placements[WHITE], state.placements[BLACK] = white, -white[:, np.arange(64) ^ 56]

    def take_up(self, position: ChessPosition) -> None:
        """Make `position` the root, with as much of its history as can still be repeated."""
        keys, earlier, known = self.state.keys, position.previous, 0
        while earlier is not None and known < min(position.shared_board.halfmove_clock, FIFTY_MOVES):
            known += 1
            keys[FIFTY_MOVES - known] = self._set_up(earlier.shared_board)
            earlier = earlier.previous
        self._set_up(position.shared_board)
        self.root.reversible_plies = known
        self._chess960 = position.shared_board.chess960

    def allow(self, allowance: Allowance) -> None:
        self._allowance = allowance  # keeps the stop flag's memory alive
        allow(self.state, allowance)

    def start_move(self) -> None:
        state = self.state
        state.generation = (state.generation + 1) % GENERATIONS
        state.nodes = state.cutoffs = state.first_move_cutoffs = state.table_probes = state.table_hits = 0
        state.best_root_move, state.best_root_length = NO_MOVE, 0

    def search(self, depth: int, excluded: Sequence[int], hint: int, expected: int | None) -> int | None:
        """The root's value, or None if stopped. A narrow window around `expected` is tried first, and widened."""
        state = self.state
        state.root_depth, state.root_hint, state.excluded_count = depth, hint, len(excluded)
        if excluded:
            state.excluded[: len(excluded)] = excluded
        alpha, beta, width, saved = -INFINITY, INFINITY, int(state.aspiration_width), 0
        if expected is not None and abs(expected) < WON and depth >= state.aspiration_depth:
            alpha, beta = expected - width, expected + width
        while True:
            value = alpha_beta(state, self.root, depth - saved, alpha, beta)
            if self._link:
                self._link.check()
            if state.stopped:
                return None
            if alpha < value < beta:
                return value
            width *= 2
            unbounded = width > _WIDEST_WINDOW or abs(value) >= WON
            if value <= alpha:
                alpha, saved = -INFINITY if unbounded else value - width, 0
            else:
                beta, state.root_hint = INFINITY if unbounded else value + width, state.best_root_move
                if state.selective:  # good news needs less proof
                    saved = 0 if unbounded else min(saved + 1, int(state.aspiration_relief), depth - 1)

    def line(self) -> list[int]:
        """The line of the last root move that proved best, even in a search that was then stopped."""
        codes: list[int] = self.root.line[: self.state.best_root_length].tolist()
        return codes

    def evaluate(self) -> int:
        value = evaluate(self.state, self.root)
        if self._link:
            self._link.check()
        return value

    def count_leaves(self, depth: int) -> int:
        return perft(self.state, self.root, depth) if depth else 1

    def legal_moves(self) -> dict[Move, int]:
        """Each root move's code. Draws by rule play on."""
        return {self.name_of(code): code for code in self.root.moves[: self.count_leaves(1)].tolist()}

    def name_of(self, code: int) -> Move:
        origin, target, flag = code & 63, code >> 6 & 63, code >> 12
        if flag == CASTLING and not self._chess960:
            target = origin + (2 if target > origin else -2)
        promotion = "pnbrq"[flag - PROMOTION] if flag > PROMOTION else ""
        return chess.SQUARE_NAMES[origin] + chess.SQUARE_NAMES[target] + promotion

    def _set_up(self, board: chess.Board) -> int:
        return set_up(
            self.state,
            self.root,
            pawns=signed(board.pawns),
            knights=signed(board.knights),
            bishops=signed(board.bishops),
            rooks=signed(board.rooks),
            queens=signed(board.queens),
            kings=signed(board.kings),
            black=signed(board.occupied_co[chess.BLACK]),
            castling_rooks=signed(board.clean_castling_rights()),
            side=WHITE if board.turn else BLACK,
            en_passant=board.ep_square or 0,
            clock=min(board.halfmove_clock, FIFTY_MOVES),
        )
