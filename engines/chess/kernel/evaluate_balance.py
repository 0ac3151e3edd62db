"""The compiled twin of `terms/balance.py`."""

from engines.chess.kernel.attacks import FILE_A, FILE_H, LIGHT_SQUARES, distance, king_square, occupied_squares
from engines.chess.kernel.evaluate_kings import officers_worth
from engines.chess.kernel.evaluate_pieces import weigh
from engines.chess.kernel.state import BISHOP, BLACK, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE, Node, Search, slot
from engines.chess.terms.balance import MAX_LEAD, QUEENSIDE
from engines.search.compiling.intrinsics import lowest_square, popcount
from engines.search.compiling.jit import inline

_KNIGHT_PAIR, _ROOK_PAIR = slot("imbalance", "knight_pair"), slot("imbalance", "rook_pair")
_PAWN_WITH = slot("imbalance", "pawn_with_bishop") - BISHOP
_WITH_ROOK, _AGAINST_ROOK = slot("imbalance", "queen_with_rook"), slot("imbalance", "queen_against_rook")
_AGAINST_MINOR = slot("imbalance", "queen_against_minor")
_NO_PAWN, _LAST_PAWN = slot("imbalance", "no_pawn"), slot("imbalance", "last_pawn")
_BEYOND_FOUR, _ONE_WING = slot("conversion", "pawn_beyond_four"), slot("conversion", "one_wing")
_OPPOSITE_BISHOPS, _WRONG_CORNER = slot("conversion", "opposite_bishops"), slot("conversion", "wrong_corner")
_ROOK_ENDING, _PAWN_ENDING = slot("conversion", "rook_ending"), slot("conversion", "pawn_ending")


@inline
def imbalance(search: Search, node: Node, side: int) -> int:
    pieces, own = node.pieces, node.sides[side]
    pawns, rooks = popcount(pieces[PAWN] & own), popcount(pieces[ROOK] & own)
    total = weigh(search, _KNIGHT_PAIR, popcount(pieces[KNIGHT] & own) > 1) + weigh(search, _ROOK_PAIR, rooks > 1)
    for kind in range(BISHOP, KING):
        total += weigh(search, _PAWN_WITH + kind, popcount(pieces[kind] & own) * (pawns - 4))
    if pieces[QUEEN] & own:
        total += weigh(search, _WITH_ROOK, rooks) + weigh(search, _AGAINST_ROOK, popcount(pieces[ROOK] & ~own))
        total += weigh(search, _AGAINST_MINOR, popcount((pieces[KNIGHT] | pieces[BISHOP]) & ~own))
    return total + weigh(search, _NO_PAWN, pawns == 0) + weigh(search, _LAST_PAWN, pawns == 1)


@inline
def _has_wrong_corner(search: Search, node: Node, side: int) -> bool:
    pieces, own = node.pieces, node.sides[side]
    pawns = pieces[PAWN] & own
    if not pawns or (pawns & ~FILE_A and pawns & ~FILE_H):
        return False
    corner = lowest_square(pawns) & 7 | 56 * (side ^ 1)
    other_shade = ~LIGHT_SQUARES if LIGHT_SQUARES >> corner & 1 else LIGHT_SQUARES
    useless = pieces[KING] | pawns | pieces[BISHOP] & other_shade
    return not own & ~useless and distance(search, king_square(node, side ^ 1), corner) <= 1


@inline
def conversion(search: Search, node: Node) -> int:
    """From White's view."""
    pawns, bishops = node.pieces[PAWN], node.pieces[BISHOP]
    balance = officers_worth(node, WHITE) - officers_worth(node, BLACK)
    balance += popcount(pawns & node.sides[WHITE]) - popcount(pawns & node.sides[BLACK])
    if balance == 0:
        return 0
    side, lead = int(balance < 0), abs(balance)
    own, officers = node.sides[side], occupied_squares(node) & ~(pawns | node.pieces[KING])
    opposite = (popcount(bishops) == 2) & (popcount(bishops & own) == 1) & (popcount(bishops & LIGHT_SQUARES) == 1)
    rook_each = (officers == node.pieces[ROOK]) & (popcount(officers) == 2) & (popcount(officers & own) == 1)
    total = min(lead, MAX_LEAD) * (
        weigh(search, _BEYOND_FOUR, popcount(pawns & own) - 4)
        + weigh(search, _ONE_WING, ((pawns & QUEENSIDE) == 0) | ((pawns & ~QUEENSIDE) == 0))
        + weigh(search, _OPPOSITE_BISHOPS, opposite)
        + weigh(search, _ROOK_ENDING, rook_each)
        + weigh(search, _PAWN_ENDING, officers == 0)
    )
    return (1 - 2 * side) * (total + weigh(search, _WRONG_CORNER, lead * _has_wrong_corner(search, node, side)))
