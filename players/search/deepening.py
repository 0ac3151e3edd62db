"""Iterative deepening: a backend searches to depth 1, 2, 3 and so on, so that there is a move whenever time is up."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from engines.position import Move, Position
from engines.score import Score
from engines.search.backend import MAX_DEPTH, Backend, Counters, Guidance, Iteration, IterationResult
from players.search.context import Context
from players.search.reports import Alternative, Info
from players.search.time_manager import TimeManager


@dataclass(frozen=True, slots=True)
class Deepening:
    """The loop over depths, and when it ends. The fields mean what the arguments of `AlphaBeta` do."""

    depth: int | None = None
    lines: int = 1
    outcome_only: bool = False
    selective: bool = True
    parameters: Mapping[str, int] | None = None

    def best_move(
        self, search: Backend, position: Position, context: Context, guidance: Guidance | None = None
    ) -> Move:
        """That of the deepest search that finished. Each depth is reported to `context`."""
        guidance = guidance or Guidance(tuple(position.ordered_moves()))
        time_manager = TimeManager(position, context, self.parameters)
        search.begin(position, time_manager.allowance())
        ruled_out = [move for move in position.legal_moves() if move not in guidance.moves]
        best: Move | None = None
        rounds: list[tuple[int, int]] = []
        count = min(self.lines, len(guidance.moves))
        for step in search.steps(self.depth or context.limits.depth or MAX_DEPTH):
            if self.outcome_only and step.confidence not in (None, 1):
                continue
            lines = _best_lines(search, step, position, count, ruled_out)
            if not lines:
                if best and count == 1 and (better := search.unfinished_finding()):
                    best, nodes, score = better.moves[0], search.counters().nodes, guidance.score or better.score
                    context.report(replace(context.reports[-1], nodes=nodes, score=score, pv=better.moves, seconds=0.0))
                break
            first, *others = found = [Alternative(line.score, line.moves) for line in lines]
            best, counters = first.pv[0], search.counters()
            depth = step.depth if step.confidence is None else rounds[-1][0] + 1 if rounds else 1
            rounds.append((depth, counters.nodes - sum(nodes for _, nodes in rounds)))
            statistics = _statistics(counters, rounds)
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
        if self.outcome_only:
            return score.proven or score.outcome_proven
        # A selective search finds a long mate before a short one that it has reduced.
        plies = score.plies or 0
        return score.proven and (2 * plies - 1 if self.selective else plies) <= depth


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


def _statistics(counters: Counters, rounds: list[tuple[int, int]]) -> dict[str, float]:
    """`rounds` has the depth and the nodes of each. One of a solver's counts as a ply."""
    statistics: dict[str, float] = {
        "cutoffs": counters.cutoffs,
        "first_move_cutoffs": counters.first_move_cutoffs,
        "table_probes": counters.table_probes,
        "table_hits": counters.table_hits,
    }
    # Odd and even depths grow at different rates, so the growth is averaged over two.
    (shallow, before), (deep, now) = rounds[-3:][0], rounds[-1]
    growth = (now / max(1, before)) ** (1 / (deep - shallow)) if deep > shallow else now - 1
    return {**statistics, "branching_factor": round(growth, 2)}
