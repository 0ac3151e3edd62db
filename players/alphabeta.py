"""Alpha-beta: the textbook algorithm, then its refinements one class at a time, and last the player.

Together the classes are the `python` backend, for any game and any evaluator. A game may bring a `compiled` one.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from engines.errors import InputError, unknown_name
from engines.evaluation.linear import Evaluation, Evaluator, search_value_of
from engines.game import Game
from engines.position import Move, Position
from engines.retrograde.probing import ProbingBackend
from engines.score import INFINITY, WON, final_value
from engines.search.backend import (
    Allowance,
    Backend,
    Counters,
    Progress,
    RootGuide,
    SearchOptions,
    Variation,
    depth_after,
)
from engines.search.parameters import suited_to, with_defaults
from players.minmax import Evaluate, MinMaxSearch
from players.player import Context, Info, Player
from players.search.deepening import Deepening
from players.search.limits import LimitReached
from players.specs.engine_cache import EngineCache
from players.specs.evaluators import EVALUATION_OPTION, evaluation_in, resolve_evaluator
from players.specs.rules import HouseRules
from players.specs.spec import PONDER_OPTION, Kind, Option, PlayerSpec

if TYPE_CHECKING:
    from engines.retrograde.guide import TableGuide
    from engines.retrograde.table import EndgameTable

BACKENDS = ("compiled", "python")
_BYTES_PER_ENTRY = 512
_MAX_ENTRIES = 50_000
"""Growing or freeing a larger dict takes longer than the margin of a move."""
_MAX_QUIESCENCE_PLIES = 12


class AlphaBetaSearch(MinMaxSearch):
    """The textbook algorithm. From earlier moves, the mover is sure of alpha, and the opponent holds them to beta."""

    _best_at_root: Move | None = None
    """The move to play if the search is cut short."""

    def best_line(
        self, position: Position, depth: int, ply: int = 0, alpha: int = -INFINITY, beta: int = INFINITY
    ) -> Variation:
        """Minimax's value if that lies between alpha and beta. Otherwise a bound, on the side where it lies."""
        self._count_node()
        if outcome := position.outcome():
            return Variation(final_value(position, outcome, ply), ())
        if depth == 0:
            return Variation(self._evaluate(position), ())

        best = Variation(-INFINITY, ())
        for tried, move in enumerate(self._moves_to_try(position, ply)):
            reply = self.best_line(position.play(move), depth_after(depth, move), ply + 1, -beta, -alpha)
            if -reply.value > best.value:
                best = Variation(-reply.value, (move, *reply.moves))
                alpha = max(alpha, best.value)
                if ply == 0:
                    self._best_at_root = move
            if alpha >= beta:  # the opponent has something better already, and will not come here
                self._note_cutoff(move, depth, ply, tried)
                break
        return best

    def _moves_to_try(self, position: Position, ply: int) -> list[Move]:
        return list(position.legal_moves())

    def _note_cutoff(self, move: Move, depth: int, ply: int, tried: int) -> None:
        self.counts.cutoffs += 1
        self.counts.first_move_cutoffs += tried == 0


class OrderedSearch(AlphaBetaSearch):
    """Step 1, move ordering. The sooner the best move is tried, the more is cut off."""

    def __init__(self, evaluate: Evaluate, allowance: Allowance) -> None:
        super().__init__(evaluate, allowance)
        self._killers: dict[int, Move] = {}
        """For each ply, the move of its latest cutoff."""
        self._history: defaultdict[Move, int] = defaultdict(int)
        """For each move, credit for its cutoffs anywhere in the tree."""

    def _moves_to_try(self, position: Position, ply: int) -> list[Move]:
        """Captures, then the killer, then the rest by their history."""
        moves, tactical = position.ordered_moves(), position.tactical_moves()
        quiet = sorted([move for move in moves if move not in tactical], key=self._history.__getitem__, reverse=True)
        return [move for move in moves if move in tactical] + _with_first(self._killers.get(ply), quiet)

    def _note_cutoff(self, move: Move, depth: int, ply: int, tried: int) -> None:
        super()._note_cutoff(move, depth, ply, tried)
        self._killers[ply] = move
        self._history[move] += depth * depth


def _with_first(move: Move | None, moves: list[Move]) -> list[Move]:
    if move in moves:
        moves.insert(0, moves.pop(moves.index(move)))
    return moves


class TableEntry(NamedTuple):
    """What a search of one position found. Its value lies from `lower` to `upper`."""

    depth: int
    lower: int
    upper: int
    move: Move


class TableSearch(OrderedSearch):
    """Step 2, the transposition table. A position that comes again is answered, or at least its best move is known."""

    def __init__(self, evaluate: Evaluate, allowance: Allowance, options: SearchOptions) -> None:
        super().__init__(evaluate, allowance)
        self._table: dict[Hashable, TableEntry] = {}
        self._capacity = min(_MAX_ENTRIES, options.table_megabytes * 2**20 // _BYTES_PER_ENTRY)
        self._selective = options.selective
        """Whether the value may differ from MinMax's, so that a deeper search may stand for this one."""

    def best_line(
        self, position: Position, depth: int, ply: int = 0, alpha: int = -INFINITY, beta: int = INFINITY
    ) -> Variation:
        if depth == 0 or position.outcome():
            return super().best_line(position, depth, ply, alpha, beta)
        if (bound := self._look_up(position, depth, ply, alpha, beta)) is not None:
            self._count_node()
            return Variation(bound, ())
        best = super().best_line(position, depth, ply, alpha, beta)
        self._remember(position, depth, ply, best, alpha, beta)
        return best

    def _moves_to_try(self, position: Position, ply: int) -> list[Move]:
        moves, entry = super()._moves_to_try(position, ply), self._table.get(position.key())
        return _with_first(entry.move, moves) if entry else moves

    def _look_up(self, position: Position, depth: int, ply: int, alpha: int, beta: int) -> int | None:
        """A stored bound, if it lies outside the window."""
        entry = self._table.get(position.key())
        self.counts.table_probes += 1
        self.counts.table_hits += entry is not None
        if entry is None or ply == 0:
            return None
        if entry.depth >= depth if self._selective else entry.depth == depth and not position.history_matters():
            if (lower := _moved_away(entry.lower, ply, position)) >= beta:
                return lower
            if (upper := _moved_away(entry.upper, ply, position)) <= alpha:
                return upper
        return None

    def _remember(self, position: Position, depth: int, ply: int, best: Variation, alpha: int, beta: int) -> None:
        if len(self._table) >= self._capacity and ply > 2:
            return
        value = _moved_away(best.value, -ply, position)
        lower = value if best.value > alpha else -INFINITY
        upper = value if best.value < beta else INFINITY
        if not self._selective and position.history_matters():
            lower, upper = -INFINITY, INFINITY
        self._table[position.key()] = TableEntry(depth, lower, upper, best.moves[0])


def _moved_away(value: int, plies: int, position: Position) -> int:
    """The table counts a mate's distance from its position, and the search counts it from the root."""
    if WON <= abs(value) < INFINITY and position.game.max_margin is None:
        return value - plies if value > 0 else value + plies
    return value


class QuiescentSearch(TableSearch):
    """Step 3, quiescence. The captures are played out, so that no position is judged in the middle of an exchange."""

    def best_line(
        self, position: Position, depth: int, ply: int = 0, alpha: int = -INFINITY, beta: int = INFINITY
    ) -> Variation:
        if depth == 0 and self._selective:
            return Variation(self._quiesce(position, ply, alpha, beta, _MAX_QUIESCENCE_PLIES), ())
        return super().best_line(position, depth, ply, alpha, beta)

    def _quiesce(self, position: Position, ply: int, alpha: int, beta: int, plies_left: int) -> int:
        self._count_node()
        if outcome := position.outcome():
            return final_value(position, outcome, ply)
        must_move = plies_left > 0 and position.in_check()
        best = -INFINITY if must_move else self._evaluate(position)
        if best >= beta or plies_left == 0:
            return best
        for move in position.ordered_moves() if must_move else position.tactical_moves():
            best = max(best, -self._quiesce(position.play(move), ply + 1, -beta, -max(alpha, best), plies_left - 1))
            if best >= beta:
                break
        return best


class PythonBackend(QuiescentSearch, Backend):
    """Step 4, the search as `Deepening` needs it: one depth at a time, without some first moves, cut short anywhere."""

    def begin(self, position: Position, allowance: Allowance) -> None:
        self._root, self._allowance = position, allowance
        self._best_at_root = None
        self.counts = Counters()
        self._killers.clear()
        self._history.clear()
        if len(self._table) > self._capacity // 2:
            self._table.clear()

    def search(self, depth: int, excluded: Collection[Move] = ()) -> Variation | None:
        self._excluded = excluded
        try:
            return self.best_line(self._root, depth)
        except LimitReached:
            return None

    def best_so_far(self) -> Move | None:
        return self._best_at_root

    def counters(self) -> Counters:
        return replace(self.counts)

    def _moves_to_try(self, position: Position, ply: int) -> list[Move]:
        moves = super()._moves_to_try(position, ply)
        return moves if ply else [move for move in moves if move not in self._excluded]

    def _remember(self, position: Position, depth: int, ply: int, best: Variation, alpha: int, beta: int) -> None:
        if ply or not self._excluded:
            super()._remember(position, depth, ply, best, alpha, beta)


class AlphaBeta(Player):
    """Searches ever deeper, and plays the best move of the deepest search that finished.

    `backend` is "compiled" where the game has one for the evaluator, and otherwise "python".
    With `selective=False`, the value at each depth is exactly MinMax's.
    With `outcome_only`, it stops once it has proved who wins, without finding by how much.
    `parameters` sets some of the game's `search_parameters`, by name, for the compiled backend.
    With `tables`, it plays by the endgame tables that have been built, or by those that a stored checksum names.
    With `probes`, a backend that can do so looks positions up in the built tables, and the root is left to the search.
    """

    def __init__(
        self,
        evaluator: Evaluator | str | None = None,
        *,
        depth: int | None = None,
        backend: str | None = None,
        selective: bool = True,
        hash_megabytes: int = 16,
        threads: int = 1,
        lines: int = 1,
        outcome_only: bool = False,
        book: str | None = None,
        syzygy: str | None = None,
        parameters: Mapping[str, int] | None = None,
        tables: bool | str = False,
        probes: bool = False,
    ) -> None:
        self._evaluator = evaluator
        self._deepening = Deepening(depth, lines, outcome_only, selective)
        self._options = SearchOptions(selective, hash_megabytes, threads, dict(parameters or {}))
        self._guide_paths = {kind: path for kind, path in (("book", book), ("syzygy", syzygy)) if path and selective}
        self._tables, self._probes = selective and tables, selective and probes
        self._guides: list[RootGuide] = []
        self._search: Backend | None = None
        self.backend = backend

    def prepare(self, game: Game, progress: Progress | None = None) -> None:
        self.close()
        evaluator = resolve_evaluator(self._evaluator or game.default_evaluation, game)
        self.backend = _pick_backend(self.backend, game, evaluator, self._options)
        self._guides = [_open_guide(game, kind, path) for kind, path in self._guide_paths.items()]
        guide = self._tables and _table_guide(game, None if self._tables is True else self._tables, progress)
        if guide:  # first, as they know the distance to mate
            self._guides.insert(0, guide)
        if self.backend == "compiled" and (make_backend := game.compiled_search(evaluator)):
            game.load_kernels(progress)
            self._search = make_backend(self._options)
            has_tables = isinstance(evaluator, Evaluation) and bool(evaluator.vocabulary.tables)
            known = suited_to(game.search_parameters, has_tables=has_tables)
            self._deepening = replace(self._deepening, parameters=with_defaults(known, self._options.parameters))
            if (guide or self._probes) and isinstance(self._search, ProbingBackend):
                self._search.use_tables(guide.tables if guide else _built_tables(game))
        else:
            self._search = PythonBackend(search_value_of(evaluator), Allowance(), self._options)

    def choose(self, position: Position, context: Context) -> Move:
        if self._search is None:
            self.prepare(position.game)
        assert self._search
        guidance = next(filter(None, (guide.guide(position, context.rng) for guide in self._guides)), None)
        if guidance and len(guidance.moves) == 1:
            context.report(Info(score=guidance.score, pv=guidance.moves))
            return guidance.moves[0]
        return self._deepening.best_move(self._search, position, context, guidance)

    def close(self) -> None:
        for guide in self._guides:
            guide.close()
        if self._search:
            self._search.close()
        self._search, self._guides = None, []


def _pick_backend(wanted: str | None, game: Game, evaluator: Evaluator, options: SearchOptions) -> str:
    can_compile = game.compiled_search(evaluator) is not None
    backend = wanted or ("compiled" if can_compile else "python")
    if backend not in BACKENDS:
        raise unknown_name("backend", backend, BACKENDS)
    if backend == "compiled" and not can_compile:
        raise InputError(f"{game.title} has no compiled backend for this evaluation: use backend=python")
    if backend == "python" and options.threads > 1:
        raise InputError("the python backend searches on one thread: leave out threads", key="threads")
    if backend == "python" and options.parameters:
        raise InputError(
            f"the python backend has no search parameters: leave out {', '.join(options.parameters)}", key="backend"
        )
    return backend


def _open_guide(game: Game, kind: str, path: str) -> RootGuide:
    if guide := game.open_guide(kind, path):
        return guide
    raise InputError(f"{game.title} has no use for {kind}={path}", key=kind)


def _table_guide(game: Game, checksum: str | None = None, progress: Progress | None = None) -> "TableGuide":
    from engines.retrograde.guide import TableGuide

    return TableGuide(game, checksum, progress)


def _built_tables(game: Game) -> "list[EndgameTable]":
    from engines.retrograde.folder import TableFolder

    return [table for table in map(TableFolder().load, game.endgames()) if table]


def _complete(spec: PlayerSpec, game: Game) -> PlayerSpec:
    options = dict(spec.options)
    wanted = SearchOptions(threads=int(options["threads"]), parameters=spec.search_parameters())
    options["backend"] = _pick_backend(options.get("backend"), game, evaluation_in(spec, game), wanted)
    if options.get("ponder") == "on" and options["backend"] == "python":
        raise InputError(
            "the python backend cannot ponder, as it would slow its opponent: leave out ponder", key="ponder"
        )
    for kind in ("book", "syzygy"):
        if kind in options:
            with closing(_open_guide(game, kind, options[kind])) as guide:
                options[f"{kind}-checksum"] = guide.checksum()
    if options.get("tables") == "on":
        options["tables-checksum"] = _table_guide(game).checksum()
    else:
        options.pop("tables", None)
    return replace(spec, options=options)


def _build(spec: PlayerSpec, game: Game, rules: HouseRules, engine_cache: EngineCache) -> Player:
    return AlphaBeta(
        evaluation_in(spec, game),
        backend=spec.options["backend"],
        selective=spec.options["selective"] == "on",
        hash_megabytes=int(spec.options["hash"]),
        threads=int(spec.options["threads"]),
        lines=int(spec.options["lines"]),
        book=spec.options.get("book"),
        syzygy=spec.options.get("syzygy"),
        parameters=spec.search_parameters(),
        tables=spec.options.get("tables-checksum", False),
        probes="probes" in spec.options,
    )


KIND = Kind(
    "alphabeta",
    "AlphaBeta",
    "Searches ever deeper until its time is up, and skips what cannot matter.",
    _build,
    (
        EVALUATION_OPTION,
        Option("backend", "Compiled where the game and evaluation allow it.", "choice", choices=BACKENDS),
        Option("selective", "When off, the value at each depth is MinMax's.", "choice", "on", ("on", "off")),
        Option("hash", "Megabytes for the transposition table.", "integer", "16", bounds=(1, 16384)),
        Option("threads", "Threads of the compiled backend.", "integer", "1", bounds=(1, 256)),
        Option("lines", "How many of the best lines to report.", "integer", "1", bounds=(1, 256)),
        Option("book", "A Polyglot opening book, in chess.", "path"),
        Option("syzygy", "A folder of Syzygy endgame tables, in chess.", "path"),
        Option("tables", "Play by the endgame tables that have been built.", "choice", choices=("on", "off")),
        PONDER_OPTION,
    ),
    _complete,
    has_search_parameters=True,
)
