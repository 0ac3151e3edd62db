"""Traces of searches and of backtracking as tasks. Each reports a `Trace`, a `Growth`, or both."""

from collections.abc import Callable, Iterable

from arena.lab.trees.backtracking import trace_lesson
from arena.lab.trees.growth import Growth, measure_growth
from arena.lab.trees.puzzles import make_puzzle
from arena.lab.trees.searches import trace_search, trace_typed
from arena.lab.trees.tree import Recipe, Trace
from arena.lab.trees.visits import Algorithm, Method
from arena.workers.task import Task, TaskContext
from engines.errors import Stopped
from engines.evaluation.linear import search_value_of
from engines.evaluation.weights import load_evaluation
from engines.position import Position
from engines.search.backend import StopFlag
from players.search.limits import LimitReached, Limits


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
        return trace_lesson(make_puzzle(self.puzzle, self.texts), backtracks=self.backtracks, stop=stop)
