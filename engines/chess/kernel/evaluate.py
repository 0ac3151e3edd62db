"""The evaluation, with weights that are data. It equals `Evaluation.value` exactly."""

from engines.chess.kernel.evaluate_kings import king_attack, king_safety, opposite_bishops, pawnless_endings
from engines.chess.kernel.evaluate_pawns import passed_pawns, pawn_structure
from engines.chess.kernel.evaluate_pieces import control, exchanges, piece_play, survey, threats, weigh
from engines.chess.kernel.state import BISHOP, KNIGHT, QUEEN, ROOK, WHITE, Node, Search, slot
from engines.chess.terms import LAST_STAGE
from engines.evaluation import WEIGHT_SCALE
from engines.intrinsics import popcount
from engines.jit import inline, kernel
from engines.score import HUNDREDTHS

_TEMPO = slot("tempo", "move")
_DIVISOR = LAST_STAGE * WEIGHT_SCALE // HUNDREDTHS


@inline
def _positional(search: Search, node: Node) -> int:
    """Every term but placement and tempo, from White's view."""
    total, passers = pawn_structure(search, node)
    total += opposite_bishops(search, node)
    for side in range(2):
        total += (1 - 2 * side) * survey(search, node, side)
    for side in range(2):
        total += (1 - 2 * side) * (
            control(search, side)
            + exchanges(search, node, side)
            + threats(search, node, side)
            + piece_play(search, node, side)
            + passed_pawns(search, node, side, passers & node.sides[side])
            + king_safety(search, node, side)
            + king_attack(search, node, side)
            + pawnless_endings(search, node, side)
        )
    return total


@inline
def _blend(node: Node, pair: int) -> int:
    pieces = node.pieces
    force = popcount(pieces[KNIGHT] | pieces[BISHOP]) + 2 * popcount(pieces[ROOK]) + 4 * popcount(pieces[QUEEN])
    stage = max(0, LAST_STAGE - force)
    end = pair + (1 << 31) >> 32
    total = (pair - (end << 32)) * (LAST_STAGE - stage) + end * stage
    return total // _DIVISOR if total >= 0 else -(-total // _DIVISOR)


@kernel
def evaluate(search: Search, node: Node) -> int:
    """In hundredths of a pawn, from the mover's view."""
    pair = node.placement if search.placement_only else node.placement + _positional(search, node)
    return _blend(node, (pair if node.side == WHITE else -pair) + weigh(search, _TEMPO, 1))
