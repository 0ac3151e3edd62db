"""The Lab's worker process."""

import gc
import random
from collections.abc import Iterator
from contextlib import closing

from arena.lab import jobs
from arena.lab.solving.budget import Budget
from arena.lab.solving.examples import small_position
from arena.lab.solving.solution import Solution
from arena.lab.solving.solver import Solver
from arena.lab.solving.strategy import build_strategy
from arena.lab.trees.backtracking import trace_lesson
from arena.lab.trees.growth import measure_growth
from arena.lab.trees.puzzles import make_puzzle
from arena.lab.trees.searches import trace_search, trace_typed
from arena.lab.trees.tree import Recipe
from arena.wording import count_text, describe_outcome, seconds_text
from arena.workers.inside import Outbox, take_pipes
from arena.workers.latest import Job, LatestWorker
from engines.catalog import get_game
from engines.evaluation.linear import search_value_of
from engines.evaluation.weights import load_evaluation
from engines.position import Move, Position
from engines.search.backend import StopFlag
from players.search.limits import LimitReached, Limits

_STRATEGY_CAP = 3000
_STRATEGY_SECONDS, _GLANCE_SECONDS = 5.0, 1.0
_METHODS = {"tables": "the endgame tables", "compiled": "the compiled search", "python": "the generic prover"}


class _Task:
    def __init__(self, order: jobs.Order, stop: StopFlag, outbox: Outbox) -> None:
        self._ticket, self._job, self.stop, self._outbox = order.ticket, order.job, stop, outbox

    def run(self) -> None:
        error = ""
        try:
            for finding in self._findings():
                self._outbox.send(jobs.Answer(self._ticket, finding))
        except LimitReached:
            error = "it was stopped before it had an answer"
        self._outbox.send(jobs.Answer(self._ticket, jobs.Ended(error)))

    def _findings(self) -> Iterator[jobs.Finding]:
        match job := self._job:
            case jobs.TraceSearch():
                position = job.position.position()
                evaluate = search_value_of(load_evaluation(position.game, job.evaluation))
                yield jobs.Traced(trace_search(position, evaluate, job.method, job.limits, self.stop))
            case jobs.MeasureGrowth(search):
                position = search.position.position()
                evaluate = search_value_of(load_evaluation(position.game, search.evaluation))
                depth = search.limits.depth or 1
                yield from map(jobs.Grown, measure_growth(position, evaluate, depth, search.method, self.stop))
            case jobs.TraceTyped():
                yield jobs.Traced(trace_typed(job.text, job.algorithm, root_maximises=job.root_maximises))
            case jobs.TraceLesson():
                puzzle = make_puzzle(job.puzzle, job.texts)
                trace, growth = trace_lesson(puzzle, backtracks=job.backtracks, stop=self.stop)
                yield from (jobs.Traced(trace), jobs.Grown(growth))
            case jobs.FindExample():
                yield jobs.Example(Recipe.of(small_position(get_game(job.game), random.Random())))
            case jobs.Solve():
                position = job.position.position()
                with closing(Solver(position.game)) as solver:
                    yield from self._solve(solver, position, job.seconds)

    def _solve(self, solver: Solver, position: Position, seconds: float) -> Iterator[jobs.Finding]:
        solver.prepare(position, lambda share: self._say(f"Preparing the search, the first time only: {share:.0%}"))
        budget, stage = Budget(Limits(seconds), self.stop), "Solving"
        solver.on_progress = lambda text: self._say(
            f"{stage}: {text}. At most {max(0, budget.seconds_left):.0f} s more."
        )
        best = solver.solve(position, budget)
        yield jobs.Solved(best.verdict(position), _detail(position, best), best.line)
        if not best.line:
            return
        yield _move_solved(position, best.line[0], best)
        # The easy moves come before the strategy, and the hard ones after it.
        stage, hard, glance = "Solving the other moves", [], Budget(Limits(_GLANCE_SECONDS), self.stop)
        for move, found in solver.solve_moves(position, best.other_moves(position), glance):
            if found.result and not found.why_open:
                yield _move_solved(position, move, found)
            else:
                hard.append(move)
        stage, budget = "Listing the strategy", Budget(Limits(min(seconds, _STRATEGY_SECONDS)), self.stop)
        yield jobs.Traced(build_strategy(solver, position, best, budget, _STRATEGY_CAP))
        stage, budget = "Solving the other moves", Budget(Limits(seconds), self.stop)
        yield from (_move_solved(position, *pair) for pair in solver.solve_moves(position, hard, budget))

    def _say(self, text: str) -> None:
        self._outbox.hold(jobs.Answer(self._ticket, jobs.Status(text)))


def _move_solved(position: Position, move: Move, found: Solution) -> jobs.MoveSolved:
    result = f"{found.result or 'not proven'} {found.size_text(position)}".strip().capitalize()
    return jobs.MoveSolved(move, position.notation(move), result, found.rank())


def _detail(position: Position, found: Solution) -> str:
    if outcome := position.outcome():
        return f"The game is over: {describe_outcome(position.game, outcome)}."
    effort = f"{count_text(found.nodes)} nodes in {seconds_text(found.seconds)}"
    if found.why_open:
        return f"{'The margin is not proven' if found.result else 'The search ended'}: {found.why_open} ({effort})."
    return f"Proven by {_METHODS.get(found.method, 'the rules')}{f', {effort}' if found.nodes else ''}."


class LabWorker(LatestWorker[jobs.Order]):
    def answer(self, job: Job[jobs.Order]) -> None:
        _Task(job.request, job.stop, self.outbox).run()
        gc.collect()  # a proof's graph is full of cycles


if __name__ == "__main__":
    requests, answers = take_pipes()
    LabWorker(answers).serve(requests, jobs.Order)
