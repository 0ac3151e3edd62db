"""Traces of searches and of backtracking as tasks. Each reports a `Trace`, a `Growth`, or both."""

from collections.abc import Callable, Iterable

from arena.lab.trees.backtracking import trace_lesson
from arena.lab.trees.growth import Growth, measure_growth
from arena.lab.trees.narration import Narrator, Notation
from arena.lab.trees.puzzles import PUZZLES
from arena.lab.trees.tree import NODE_CAP, NodeMark, Recipe, Trace, Tree, cap_warning
from arena.lab.trees.typed import TypedGame, TypedNotation, parse_tree
from arena.lab.trees.visits import Algorithm, Log, Method, Visit, run_search
from arena.wording import plural
from arena.workers.task import Task, TaskContext
from engines.errors import Stopped
from engines.evaluation.linear import search_value_of
from engines.evaluation.weights import load_evaluation
from engines.position import Position
from engines.records.files import playable
from engines.search.backend import StopFlag
from players.minmax import Evaluate
from players.player import Context
from players.search.limits import LimitReached, Limits

_MOST_LEAVES_LISTED = 12


class TraceTask(Task[None], frozen=True):
    grace_seconds = 0.0

    def findings(self, stop: StopFlag) -> Iterable[Trace | Growth]:
        raise NotImplementedError

    def run(self, context: TaskContext) -> None:
        try:
            for finding in self.findings(context.stop):
                context.report(finding)
        except LimitReached:
            raise Stopped from None


class TraceSearch(TraceTask, frozen=True):
    position: Recipe
    evaluation: str
    method: Method
    limits: Limits

    def findings(self, stop: StopFlag) -> Iterable[Trace | Growth]:
        return [trace_search(*self.subject(), self.method, self.limits, stop)]

    def subject(self) -> tuple[Position, Callable[[Position], int]]:
        position = self.position.position()
        return position, search_value_of(load_evaluation(position.game, self.evaluation))


class MeasureGrowth(TraceSearch, frozen=True):
    def findings(self, stop: StopFlag) -> Iterable[Growth]:
        return measure_growth(*self.subject(), self.limits.depth or 1, self.method, stop)


class TraceTyped(TraceTask, frozen=True):
    text: str
    algorithm: Algorithm
    root_maximises: bool

    def findings(self, stop: StopFlag) -> Iterable[Trace]:
        return [trace_typed(self.text, self.algorithm, root_maximises=self.root_maximises)]


class TraceLesson(TraceTask, frozen=True):
    puzzle: str
    texts: tuple[str, ...]
    backtracks: bool

    def findings(self, stop: StopFlag) -> Iterable[Trace | Growth]:
        return trace_lesson(PUZZLES[self.puzzle](*self.texts), backtracks=self.backtracks, stop=stop)


def trace_search(
    position: Position,
    evaluate: Evaluate,
    method: Method,
    limits: Limits,
    stop: StopFlag | None = None,
    cap: int = NODE_CAP,
) -> Trace:
    log, context = Log(cap), Context(limits, stop=stop, analysing=True)
    nodes = run_search(method, playable(position), evaluate, context, log)
    why = "the node limit was reached" if nodes == limits.nodes else "the time ran out"
    why = "the search was stopped" if context.stop.is_set() else why
    narrator = Narrator(Notation(position), method.algorithm, why)
    trees = [_titled(narrator.tree_of(root), root) for root in log.roots]
    finished = [(tree, root) for tree, root in zip(trees, log.roots, strict=True) if root.line]
    if finished:
        tree, root = finished[-1]
        assert root.line
        result = f"Plays {position.notation(root.line.moves[0])}, worth {tree.nodes[0].value} at depth {root.depth}"
    else:
        result = "No depth finished"
    summary = f"{result}, from {plural(nodes, 'node')} in all."
    if log.roots and log.roots[-1].line is None:
        summary += f" Depth {log.roots[-1].depth} was abandoned: {why}."
    return Trace(trees, summary, cap_warning(log.size, log.unrecorded))


def trace_typed(text: str, algorithm: Algorithm, *, root_maximises: bool = True) -> Trace:
    """Raises InputError."""
    game, log = TypedGame(parse_tree(text), root_maximises=root_maximises), Log()
    run_search(Method(algorithm), game.start(), _no_horizon, Context(Limits(depth=game.height)), log)
    tree = Narrator(TypedNotation(game), algorithm, "").tree_of(log.roots[0])
    leaves = [node for node, below in zip(tree.nodes, tree.children(), strict=True) if not below]
    skipped = [leaf.value for leaf in leaves if leaf.mark is NodeMark.SKIPPED]
    tree.summary = f"{len(leaves) - len(skipped):,} of {len(leaves):,} leaves looked at"
    listed = ", ".join(skipped[:_MOST_LEAVES_LISTED]) + ", …" * (len(skipped) > _MOST_LEAVES_LISTED)
    skips = f"skips the {'leaves' if skipped[1:] else 'leaf'} {listed}" if skipped else "skips no leaf"
    return Trace([tree], f"The value is {tree.nodes[0].value}. {algorithm} {skips}.")


def _no_horizon(position: Position) -> int:
    raise AssertionError("a typed tree is searched to its leaves")


def _titled(tree: Tree, root: Visit) -> Tree:
    tree.title = f"Depth {root.depth}{'' if root.line else ', abandoned'}"
    marks = [node.mark for node in tree.nodes]
    skipped, hits = marks.count(NodeMark.SKIPPED), marks.count(NodeMark.TABLE) + marks.count(NodeMark.HINTED)
    visited = len(marks) - skipped + sum(node.unrecorded for node in tree.nodes)
    parts = (
        plural(visited, "node"),
        skipped and f"{plural(skipped, 'move')} skipped",
        hits and plural(hits, "table hit"),
    )
    tree.summary = " · ".join(part for part in parts if part)
    return tree
