"""Legal move generation."""

from engines.chess.kernel.attacks import (
    FILE_A,
    FILE_H,
    attackers,
    forward,
    king_square,
    occupied_squares,
    officer_attacks,
)
from engines.chess.kernel.state import (
    BISHOP,
    CASTLING,
    EN_PASSANT,
    KING,
    KNIGHT,
    PAWN,
    PROMOTION,
    QUEEN,
    ROOK,
    WHITE,
    Node,
    Search,
)
from engines.search.compiling.intrinsics import lowest_square, shift_right, without_lowest
from engines.search.compiling.jit import inline, routine, signed

NOISY, QUIET = 1, 2
"""Noisy moves are captures and promotions."""
ALL_MOVES, ALL_SQUARES = NOISY | QUIET, -1
_BACK_RANKS = signed(0xFF000000000000FF)
_THIRD_RANK, _SIXTH_RANK = 0xFF << 16, 0xFF << 40


@inline
def origin_of(move: int) -> int:
    return move & 63


@inline
def target_of(move: int) -> int:
    return move >> 6 & 63


@inline
def flag_of(move: int) -> int:
    return move >> 12 & 15


@inline
def is_noisy(node: Node, move: int) -> bool:
    return flag_of(move) >= EN_PASSANT or bool(node.sides[~node.side & 1] >> target_of(move) & 1)


@inline
def gives_direct_check(search: Search, node: Node, move: int) -> bool:
    """Whether the piece that moves will attack the king. Discovered checks and promotions are overlooked."""
    kind, enemy = node.kinds[origin_of(move)], ~node.side & 1
    king = king_square(node, enemy)
    if kind == PAWN:
        return bool(search.pawn_attacks[enemy, king] >> target_of(move) & 1)
    if kind == KING or (kind != KNIGHT and not search.line_through[king, target_of(move)]):
        return False
    return bool(officer_attacks(search, kind, king, occupied_squares(node)) >> target_of(move) & 1)


@inline
def castled_squares(king: int, rook: int) -> tuple[int, int]:
    """Where the king and the rook end up."""
    corner = king & 56
    return (corner + 6, corner + 5) if rook > king else (corner + 2, corner + 3)


@inline
def _add(node: Node, count: int, move: int) -> int:
    # The mask changes nothing, but tells the compiler that the index is not negative.
    node.moves[count & 255] = move
    return count + 1


@inline
def _pinned(search: Search, node: Node, king: int, enemies: int) -> int:
    pieces, occupied = node.pieces, occupied_squares(node)
    snipers = enemies & (
        search.bishop_rays[king] & (pieces[BISHOP] | pieces[QUEEN])
        | search.rook_rays[king] & (pieces[ROOK] | pieces[QUEEN])
    )
    pinned = 0
    while snipers:
        blockers = search.between[king, lowest_square(snipers)] & occupied
        if without_lowest(blockers) == 0:
            pinned |= blockers
        snipers = without_lowest(snipers)
    return pinned


@inline
def _add_king_steps(search: Search, node: Node, count: int, king: int, wanted: int) -> int:
    targets, without_king = search.king_attacks[king] & wanted, occupied_squares(node) ^ 1 << king
    while targets:
        target = lowest_square(targets)
        if not attackers(search, node, node.side ^ 1, target, without_king):
            count = _add(node, count, king | target << 6)
        targets = without_lowest(targets)
    return count


@inline
def _add_castling(search: Search, node: Node, count: int, king: int) -> int:
    rooks = node.castling_rooks & node.sides[node.side & 1]
    while rooks:
        rook = lowest_square(rooks)
        rooks = without_lowest(rooks)
        king_target, rook_target = castled_squares(king, rook)
        others = occupied_squares(node) ^ 1 << king ^ 1 << rook
        walk = search.between[king, king_target] | 1 << king_target
        if others & (walk | search.between[rook, rook_target] | 1 << rook_target):
            continue
        while walk and not attackers(search, node, node.side ^ 1, lowest_square(walk), others):
            walk = without_lowest(walk)
        if not walk:
            count = _add(node, count, king | rook << 6 | CASTLING << 12)
    return count


@inline
def _add_pawn_targets(node: Node, count: int, targets: int, step: int) -> int:
    if not targets & _BACK_RANKS:  # as nearly always, and then the loop needs no branch
        while targets:
            target = lowest_square(targets)
            count = _add(node, count, (target << 6) + target - step)
            targets = without_lowest(targets)
    while targets:
        target = lowest_square(targets)
        move = target - step | target << 6
        if _BACK_RANKS >> target & 1:
            for kind in range(KNIGHT, KING):
                count = _add(node, count, move | PROMOTION + kind << 12)
        else:
            count = _add(node, count, move)
        targets = without_lowest(targets)
    return count


@inline
def _add_pawn_moves(node: Node, count: int, pawns: int, allowed: int, classes: int) -> int:
    side, empty = node.side & 1, ~occupied_squares(node)
    step, advanced = 8 - 16 * side, forward(pawns, side)
    if classes & NOISY:
        victims = node.sides[side ^ 1] & allowed
        count = _add_pawn_targets(node, count, shift_right(advanced & ~FILE_A, 1) & victims, step - 1)
        count = _add_pawn_targets(node, count, (advanced & ~FILE_H) << 1 & victims, step + 1)
    pushes = (_BACK_RANKS if classes & NOISY else 0) | (~_BACK_RANKS if classes & QUIET else 0)
    count = _add_pawn_targets(node, count, advanced & empty & allowed & pushes, step)
    if classes & QUIET:
        halfway = advanced & empty & (_THIRD_RANK if side == WHITE else _SIXTH_RANK)
        count = _add_pawn_targets(node, count, forward(halfway, side) & empty & allowed, 2 * step)
    return count


@routine
def en_passant_takers(search: Search, node: Node, target: int) -> int:
    """The mover's pawns that may capture there. Two pawns leave the rank at once, so pins do not tell."""
    side, victim = node.side & 1, 1 << (target ^ 8)
    takers: int = search.pawn_attacks[side ^ 1, target] & node.pieces[PAWN] & node.sides[side]
    untested = takers
    while untested:
        taker = 1 << lowest_square(untested)
        afterwards = occupied_squares(node) ^ victim ^ taker | 1 << target
        if attackers(search, node, side ^ 1, king_square(node, side), afterwards) & ~victim:
            takers ^= taker
        untested = without_lowest(untested)
    return takers


@routine
def generate(search: Search, node: Node, classes: int, origins: int) -> None:
    """Append to `node.moves` the legal moves of these classes that start on one of `origins`."""
    side, count = node.side & 1, node.move_count
    enemies, occupied, king = node.sides[side ^ 1], occupied_squares(node), king_square(node, side)
    movers = node.sides[side] & origins
    wanted = (enemies if classes & NOISY else 0) | (~occupied if classes & QUIET else 0)
    if movers >> king & 1:
        count = _add_king_steps(search, node, count, king, wanted)
        if classes & QUIET and not node.checkers:
            count = _add_castling(search, node, count, king)
    if without_lowest(node.checkers):
        node.move_count = count
        return

    allowed = search.between[king, lowest_square(node.checkers)] | node.checkers if node.checkers else ALL_SQUARES
    pinned = _pinned(search, node, king, enemies)
    for kind in range(KNIGHT, KING):
        officers = node.pieces[kind] & movers
        while officers:
            origin = lowest_square(officers)
            targets = officer_attacks(search, kind, origin, occupied) & wanted & allowed
            if pinned >> origin & 1:
                targets &= search.line_through[king, origin]
            while targets:
                count = _add(node, count, origin | lowest_square(targets) << 6)
                targets = without_lowest(targets)
            officers = without_lowest(officers)

    # The free pawns move all at once, and then each pinned one along its own line.
    pawns = node.pieces[PAWN] & movers
    group, line, waiting = pawns & ~pinned, allowed, pawns & pinned
    while True:
        count = _add_pawn_moves(node, count, group, line, classes)
        if not waiting:
            break
        origin = lowest_square(waiting)
        group, line, waiting = 1 << origin, allowed & search.line_through[king, origin], without_lowest(waiting)

    takers = en_passant_takers(search, node, node.en_passant) & movers if node.en_passant and classes & NOISY else 0
    while takers:
        count = _add(node, count, lowest_square(takers) | node.en_passant << 6 | EN_PASSANT << 12)
        takers = without_lowest(takers)
    node.move_count = count


@inline
def list_moves(search: Search, node: Node) -> int:
    """Fill `node.moves` with all legal moves, and count them."""
    node.move_count = 0
    generate(search, node, ALL_MOVES, ALL_SQUARES)
    return node.move_count
