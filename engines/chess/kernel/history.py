"""What the search learns as it goes: which moves refute others."""

from engines.chess.kernel.board import arrival_of
from engines.chess.kernel.moves import is_noisy, origin_of, target_of
from engines.chess.kernel.state import Node, Search
from engines.search.compiling.intrinsics import neighbour
from engines.search.compiling.jit import inline, routine

_MERIT_BITS = 13
MAX_MERIT = 1 << _MERIT_BITS
"""The bound of each history table. A quiet move's merit is the sum of several."""
_MAX_STATIC_GAIN, _USUAL_STATIC_LOSS = 100, 35
"""A move hands the tempo over, so an idle one seems to lose a little."""


@inline
def _quiet_index(node: Node, move: int) -> int:
    threats = 2 * (node.threats >> origin_of(move) & 1) + (node.threats >> target_of(move) & 1)
    return ((node.side & 1) * 4 + threats) << 12 | move & 4095


@inline
def quiet_merit(search: Search, node: Node, move: int) -> int:
    """How well a move has done anywhere, as a reply to the last move, and as a sequel to our own last ones."""
    arrival = arrival_of(node, move)
    merit = int(
        search.quiet_history[_quiet_index(node, move)]
        + search.follow_up_history[node.arrival & 1023, arrival]
        + search.follow_up_history[neighbour(node, -1).arrival & 1023, arrival]
    )
    if search.older_history_percent:
        older = search.follow_up_history[neighbour(node, -3).arrival & 1023, arrival]
        merit += older * search.older_history_percent // 100
    return merit


@inline
def capture_merit(search: Search, node: Node, move: int) -> int:
    return int(search.capture_history[arrival_of(node, move), node.kinds[target_of(move)] & 7])


@inline
def _nudged(merit: int, change: int) -> int:
    """The nearer a merit is to its bound, the less it grows, so recent results count for more."""
    return merit + change - (merit * abs(change) >> _MERIT_BITS)


@inline
def _credit_sequel(search: Search, earlier: int, arrival: int, change: int) -> None:
    search.follow_up_history[earlier, arrival] = _nudged(search.follow_up_history[earlier, arrival], change)


@routine
def _credit(search: Search, node: Node, move: int, change: int) -> None:
    arrival = arrival_of(node, move)
    if is_noisy(node, move):
        victim = node.kinds[target_of(move)]
        search.capture_history[arrival, victim] = _nudged(search.capture_history[arrival, victim], change)
        return
    index = _quiet_index(node, move)
    search.quiet_history[index] = _nudged(search.quiet_history[index], change)
    _credit_sequel(search, node.arrival, arrival, change)
    _credit_sequel(search, neighbour(node, -1).arrival, arrival, change)
    if search.older_history_percent:
        _credit_sequel(search, neighbour(node, -3).arrival, arrival, change)


@inline
def _reward(search: Search, depth: int) -> int:
    return search.reward_per_ply * (2 * min(depth, 9) - 1) >> 1


@inline
def note_cutoff(search: Search, node: Node, move: int, depth: int) -> None:
    """Reward the move that refuted this node, at the cost of those that were tried in vain."""
    search.cutoffs += 1
    node.sibling_cutoffs += 1
    search.first_move_cutoffs += node.failure_count == 0
    reward, noisy = _reward(search, depth), is_noisy(node, move)
    if not noisy and move != node.killer:
        node.killer, node.older_killer = move, node.killer
    _credit(search, node, move, reward)
    for index in range(node.failure_count):
        if not noisy or is_noisy(node, node.failures[index]):
            _credit(search, node, node.failures[index], -reward * search.penalty_percent // 100)


@inline
def note_no_answer(search: Search, node: Node, depth: int) -> None:
    """Nothing here was good enough, which speaks for the quiet move that led here."""
    parent = neighbour(node, -1)
    if node.arrival and not is_noisy(parent, node.last_move):
        _credit(search, parent, node.last_move, _reward(search, depth) >> 1)


@inline
def note_static_gain(search: Search, node: Node) -> None:
    """A quiet move that raised the static value is likely to do so elsewhere."""
    parent, move = neighbour(node, -1), node.last_move & 4095
    if node.ply and node.arrival and not (node.checkers or parent.checkers or is_noisy(parent, node.last_move)):
        gain = max(-_MAX_STATIC_GAIN, min(_MAX_STATIC_GAIN, _USUAL_STATIC_LOSS - node.static - parent.static))
        index = _quiet_index(parent, move)
        search.quiet_history[index] = _nudged(search.quiet_history[index], gain * search.reward_for_gain)
