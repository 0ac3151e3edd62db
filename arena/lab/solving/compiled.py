"""A game's compiled search, of whose reports only the proofs are kept."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

from arena.lab.solving.budget import SHORTEST_TURN, Budget
from arena.lab.solving.solution import Solution
from arena.wording import count_text
from engines.position import Position
from engines.score import Score
from players.alphabeta import AlphaBeta
from players.player import Context, Info
from players.search.deepening import Deepening
from players.search.limits import Limits

_DEPTH_FOR_EACH_PLY_TO_MATE = 2
"""A selective search often meets a slow mate first, and the quickest only well beyond its length."""


@dataclass(frozen=True)
class _MateDeepening(Deepening):
    """Deepening that goes on after a mate is found, to find a quicker one."""

    takes_first_mate: bool = False

    def _is_final(self, score: Score, depth: int) -> bool:
        if score.plies is None or self.outcome_only:
            return super()._is_final(score, depth)
        return self.takes_first_mate or score.plies <= 2 or depth >= _DEPTH_FOR_EACH_PLY_TO_MATE * score.plies


class CompiledSearch(AlphaBeta):
    takes_first_mate = False

    def prove(
        self, position: Position, budget: Budget, limits: Limits, on_progress: Callable[[str], object]
    ) -> Solution:
        """`limits` gives this turn's time and depth. A mate is not yet known to be the shortest."""
        proofs: list[Info] = []

        def note(reports: Sequence[Info]) -> None:
            info = reports[-1]
            on_progress(_progress_text(position, info, budget.nodes + info.nodes))
            if not (info.score and (info.score.proven or info.score.outcome_proven)):
                return
            # A round that was cut short has not seen every move. It can prove a win, and nothing else.
            if info.score.value > 0 or not context.allowance().is_spent(info.nodes):
                proofs.append(info)

        seconds = max(SHORTEST_TURN, min(limits.move_time or budget.seconds_left, budget.seconds_left))
        limits = Limits(seconds, depth=limits.depth, nodes=budget.nodes_left or None)
        context = Context(limits, stop=budget.stop, on_report=note, analysing=True)
        context.deadline = context.started + seconds  # nobody waits for a move, so no margin is kept back
        fields = asdict(self._deepening)
        fields["takes_first_mate"] = self.takes_first_mate
        self._deepening = _MateDeepening(**fields)
        self.choose(position, context)
        assert self._search
        budget.nodes += self._search.counters().nodes
        found = Solution(method="compiled")
        if proofs and (score := proofs[-1].score):
            # Where only the outcome is proven, the rest of the line is left from an earlier guess.
            found = Solution.of(score, proofs[-1].pv if score.proven else proofs[-1].pv[:1], "compiled")
            found = replace(found, is_shortest=(score.plies or 0) <= 2)
        return replace(found, depth=context.reports[-1].depth if context.reports else 0, search=tuple(context.reports))


def _progress_text(position: Position, info: Info, nodes: int) -> str:
    confidence = info.extra.get("confidence")
    if confidence is None:
        return f"depth {info.depth}, {count_text(nodes)} nodes"
    move = "".join(position.line_notation(info.pv[:1]))
    return f"{confidence:.0%} sure of {move} {info.score}, {count_text(nodes)} nodes"
