"""What the search learns as it goes: which moves refute others, and where the evaluation errs."""

from engines.chess.kernel.board import arrival_of
from engines.chess.kernel.evaluate import evaluate
from engines.chess.kernel.moves import is_noisy, target_of
from engines.chess.kernel.state import CORRECTION_ENTRIES, PLIES_LOOKED_BACK, Node, Search
from engines.chess.kernel.table import LOWER_BOUND, NO_EVALUATION, UPPER_BOUND
from engines.intrinsics import neighbour
from engines.jit import inline, routine
from engines.score import WON

_MERIT_BITS = 13
MAX_MERIT = 1 << _MERIT_BITS
"""The bound of each history table. A quiet move's merit is the sum of three."""
_CORRECTION_BITS = 8
_MAX_ERROR = 120


@inline
def quiet_merit(search: Search, node: Node, move: int) -> int:
    """How well a move has done anywhere, as a reply to the last move, and as a sequel to our own last one."""
    arrival = arrival_of(node, move)
    return int(
        search.quiet_history[node.side & 1, move & 4095]
        + search.follow_up_history[node.arrival & 1023, arrival]
        + search.follow_up_history[neighbour(node, -1).arrival & 1023, arrival]
    )


@inline
def capture_merit(search: Search, node: Node, move: int) -> int:
    return int(search.capture_history[arrival_of(node, move), node.kinds[target_of(move)] & 7])


@inline
def _nudged(merit: int, change: int) -> int:
    """The nearer a merit is to its bound, the less it grows, so recent results count for more."""
    return merit + change - (merit * abs(change) >> _MERIT_BITS)


@routine
def _credit(search: Search, node: Node, move: int, change: int) -> None:
    arrival = arrival_of(node, move)
    if is_noisy(node, move):
        victim = node.kinds[target_of(move)]
        search.capture_history[arrival, victim] = _nudged(search.capture_history[arrival, victim], change)
        return
    search.quiet_history[node.side, move & 4095] = _nudged(search.quiet_history[node.side, move & 4095], change)
    for back in range(PLIES_LOOKED_BACK):
        earlier = neighbour(node, -back).arrival
        search.follow_up_history[earlier, arrival] = _nudged(search.follow_up_history[earlier, arrival], change)


@inline
def note_cutoff(search: Search, node: Node, move: int, depth: int) -> None:
    """Reward the move that refuted this node, at the cost of those that were tried in vain."""
    search.cutoffs += 1
    search.first_move_cutoffs += node.failure_count == 0
    reward, noisy = min(1000, 110 * depth - 60), is_noisy(node, move)
    if not noisy and move != node.killer:
        node.killer, node.older_killer = move, node.killer
    _credit(search, node, move, reward)
    for index in range(node.failure_count):
        if not noisy or is_noisy(node, node.failures[index]):
            _credit(search, node, node.failures[index], -reward)


@inline
def assess(search: Search, node: Node) -> None:
    """Set `node.static`: the evaluation, less its usual error with these pawns, fading as the fifty moves pass."""
    if node.evaluation == NO_EVALUATION:
        node.evaluation = evaluate(search, node)
    correction = search.corrections[node.side & 1, node.pawn_key & CORRECTION_ENTRIES - 1] >> _CORRECTION_BITS
    node.static = (node.evaluation + correction) * (256 - node.clock) >> 8


@inline
def note_error(search: Search, node: Node, depth: int, value: int, bounds: int) -> None:
    """Move the correction towards what the search found, if its bound shows the static value to be wrong."""
    if abs(value) < WON and bounds & (LOWER_BOUND if value > node.static else UPPER_BOUND):
        entry = node.pawn_key & CORRECTION_ENTRIES - 1
        error = max(-_MAX_ERROR, min(_MAX_ERROR, value - node.evaluation)) << _CORRECTION_BITS
        known = search.corrections[node.side & 1, entry]
        search.corrections[node.side & 1, entry] = known + ((error - known) * min(depth + 1, 12) >> 8)
