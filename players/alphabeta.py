"""Iterative deepening under a timeout. A backend searches each depth."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace

from engines.errors import InputError, unknown_name
from engines.evaluation.linear import Evaluator, search_value_of
from engines.game import Game
from engines.position import Move, Position
from engines.score import Score
from engines.search.backend import (
    MAX_DEPTH,
    Backend,
    Counters,
    Guidance,
    Iteration,
    IterationResult,
    Progress,
    RootGuide,
    SearchOptions,
)
from players.player import Alternative, Context, Info, Player
from players.search.python_backend import PythonBackend
from players.search.time_manager import TimeManager
from players.specs.engine_cache import EngineCache
from players.specs.evaluators import EVALUATION_OPTION, evaluation_in, resolve_evaluator
from players.specs.rules import HouseRules
from players.specs.spec import Kind, Option, PlayerSpec

BACKENDS = ("compiled", "python")


class AlphaBeta(Player):
    """Searches ever deeper, and plays the best move of the deepest search that finished.

    `backend` is "compiled" where the game has one for the evaluator, and otherwise "python".
    With `selective=False`, the value at each depth is exactly MinMax's.
    With `outcome_only`, it stops once it has proved who wins, without finding by how much.
    `parameters` sets some of the game's `search_parameters`, by name, for the compiled backend.
    With `tables`, it plays by the endgame tables that have been built, or by those that a stored checksum names.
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
    ) -> None:
        self._evaluator = evaluator
        self._depth = depth
        self._lines = lines
        self._outcome_only = outcome_only
        self._options = SearchOptions(selective, hash_megabytes, threads, dict(parameters or {}))
        self._guide_paths = {kind: path for kind, path in (("book", book), ("syzygy", syzygy)) if path and selective}
        self._tables = selective and tables
        self._guides: list[RootGuide] = []
        self._search: Backend | None = None
        self.backend = backend

    def prepare(self, game: Game, progress: Progress | None = None) -> None:
        self.close()
        evaluator = resolve_evaluator(self._evaluator or game.default_evaluation, game)
        self.backend = pick_backend(self.backend, game, evaluator, self._options)
        self._guides = [_open_guide(game, kind, path) for kind, path in self._guide_paths.items()]
        if self._tables:  # first, as they know the distance to mate
            self._guides.insert(0, _table_guide(game, None if self._tables is True else self._tables, progress))
        if self.backend == "compiled" and (make_backend := game.compiled_search(evaluator)):
            game.load_kernels(progress)
            self._search = make_backend(self._options)
        else:
            self._search = PythonBackend(search_value_of(evaluator), self._options)

    def choose(self, position: Position, context: Context) -> Move:
        if self._search is None:
            self.prepare(position.game)
        assert self._search
        guidance = next(filter(None, (guide.guide(position, context.rng) for guide in self._guides)), None)
        if guidance and len(guidance.moves) == 1:
            context.report(Info(score=guidance.score, pv=guidance.moves))
            return guidance.moves[0]
        return self._deepen(self._search, position, context, guidance or Guidance(tuple(position.ordered_moves())))

    def close(self) -> None:
        for guide in self._guides:
            guide.close()
        if self._search:
            self._search.close()
        self._search, self._guides = None, []

    def _deepen(self, search: Backend, position: Position, context: Context, guidance: Guidance) -> Move:
        time_manager = TimeManager(position, context)
        search.begin(position, time_manager.allowance())
        ruled_out = [move for move in position.legal_moves() if move not in guidance.moves]
        best: Move | None = None
        nodes_by_depth: list[int] = []
        count = min(self._lines, len(guidance.moves))
        for step in search.steps(self._depth or context.limits.depth or MAX_DEPTH):
            if self._outcome_only and step.confidence not in (None, 1):
                continue
            lines = _best_lines(search, step, position, count, ruled_out)
            if not lines:
                if best and count == 1 and (better := search.unfinished_finding()):
                    best, nodes, score = better.moves[0], search.counters().nodes, guidance.score or better.score
                    context.report(replace(context.reports[-1], nodes=nodes, score=score, pv=better.moves, seconds=0.0))
                break
            first, *others = found = [Alternative(line.score, line.moves) for line in lines]
            best, counters = first.pv[0], search.counters()
            nodes_by_depth.append(counters.nodes - sum(nodes_by_depth))
            statistics = _statistics(counters, nodes_by_depth)
            if step.confidence is not None:
                statistics["confidence"] = step.confidence
            score = guidance.score or first.score
            context.propose(best)
            context.report(Info(step.depth, counters.nodes, score, first.pv, statistics, alternatives=tuple(others)))
            time_manager.note_depth(best, first.score.value)
            is_settled = all(self._is_final(line.score, step.depth) for line in found)
            if is_settled or time_manager.has_thought_enough(len(guidance.moves)):
                break
        return best or search.best_so_far() or guidance.moves[0]

    def _is_final(self, score: Score, depth: int) -> bool:
        if self._outcome_only:
            return score.proven or score.outcome_proven
        # A selective search finds a long mate before a short one that it has reduced.
        plies = score.plies or 0
        return score.proven and (2 * plies - 1 if self._options.selective else plies) <= depth


def _best_lines(
    search: Backend, step: Iteration, position: Position, count: int, ruled_out: list[Move]
) -> list[IterationResult]:
    """Best first, each with another first move. Empty if the allowance ran out."""
    lines: list[IterationResult] = []
    while len(lines) < count:
        line = search.take(step, position, ruled_out + [line.moves[0] for line in lines])
        if line is None:
            return []
        lines.append(line)
    return sorted(lines, key=lambda line: -line.value)


def pick_backend(wanted: str | None, game: Game, evaluator: Evaluator, options: SearchOptions) -> str:
    can_compile = game.compiled_search(evaluator) is not None
    backend = wanted or ("compiled" if can_compile else "python")
    if backend not in BACKENDS:
        raise unknown_name("backend", backend, BACKENDS)
    if backend == "compiled" and not can_compile:
        raise InputError(f"{game.title} has no compiled backend for this evaluation: use backend=python")
    if backend == "python" and options.threads > 1:
        raise InputError("the python backend searches on one thread: leave out threads")
    if backend == "python" and options.parameters:
        raise InputError(f"the python backend has no search parameters: leave out {', '.join(options.parameters)}")
    return backend


def _open_guide(game: Game, kind: str, path: str) -> RootGuide:
    if guide := game.open_guide(kind, path):
        return guide
    raise InputError(f"{game.title} has no use for {kind}={path}")


def _table_guide(game: Game, checksum: str | None = None, progress: Progress | None = None) -> RootGuide:
    from engines.retrograde.guide import TableGuide

    return TableGuide(game, checksum, progress)


def _statistics(counters: Counters, nodes_by_depth: list[int]) -> dict[str, float]:
    statistics: dict[str, float] = {
        "cutoffs": counters.cutoffs,
        "first_move_cutoffs": counters.first_move_cutoffs,
        "table_probes": counters.table_probes,
        "table_hits": counters.table_hits,
    }
    # Odd and even depths grow at different rates, so the growth is averaged over two.
    recent = nodes_by_depth[-3:]
    growth = (recent[-1] / max(1, recent[0])) ** (1 / (len(recent) - 1)) if recent[1:] else recent[0] - 1
    return {**statistics, "branching_factor": round(growth, 2)}


def _complete(spec: PlayerSpec, game: Game) -> PlayerSpec:
    options = dict(spec.options)
    wanted = SearchOptions(threads=int(options["threads"]), parameters=spec.search_parameters())
    options["backend"] = pick_backend(options.get("backend"), game, evaluation_in(spec, game), wanted)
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
    ),
    _complete,
    has_search_parameters=True,
)
