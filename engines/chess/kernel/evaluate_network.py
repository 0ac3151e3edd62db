"""The compiled twin of `terms/network.py`.

The hidden sums follow the search from one evaluated position to the next, by the squares that have changed. Each side
has two sets of them, one for each half of the board that its king may stand on, so no piece is ever summed afresh.
"""

import numpy as np

from engines.chess.kernel.attacks import king_square
from engines.chess.kernel.network_facts import list_facts
from engines.chess.kernel.state import BLACK, EMPTY, KING, PAWN, WHITE, Node, Search
from engines.chess.network import (
    BIAS_ROW,
    BLOCK,
    FIRST_OUTPUT_ROW,
    HIDDEN_ONE,
    INPUTS,
    OUTPUT_DIVISOR,
    OUTPUT_HUNDREDTHS,
    Network,
)
from engines.search.compiling.intrinsics import lowest_square, without_lowest
from engines.search.compiling.jit import inline
from engines.search.compiling.vectors import clip, dot, read, write


def take_network(search: Search, network: Network) -> None:
    """Lay its weights out by blocks, and begin the sums as those of an empty board."""
    blocks = network.hidden // BLOCK
    search.network_blocks, rows = blocks, np.reshape(network.weights, (-1, blocks, BLOCK))
    search.hidden_weights[:blocks, :INPUTS] = rows[:INPUTS].swapaxes(0, 1)
    search.output_weights[:, :blocks] = rows[FIRST_OUTPUT_ROW:]
    search.hidden_sums[:, :blocks], search.summed_inputs[:] = rows[BIAS_ROW], INPUTS


@inline
def is_mop_up(node: Node) -> bool:
    has_bare_king = not without_lowest(node.sides[WHITE]) or not without_lowest(node.sides[BLACK])
    return has_bare_king and not node.pieces[PAWN]


@inline
def _update(search: Search, node: Node, viewer: int) -> int:
    """Bring one side's sums to this position, and return the number of their set."""
    mirrored = king_square(node, viewer) >> 2 & 1
    view, flip = 2 * viewer + mirrored, 56 * viewer + 7 * mirrored
    board, inputs, enemies = search.summed_boards[view], search.summed_inputs[view], node.sides[viewer ^ 1]
    changed, board[EMPTY] = board[EMPTY] ^ enemies, enemies
    for kind in range(KING + 1):
        changed |= board[kind] ^ node.pieces[kind]
        board[kind] = node.pieces[kind]
    while changed:
        square = lowest_square(changed) & 63
        kind, old = node.kinds[square], inputs[square] & 2047
        new = (INPUTS if kind == EMPTY else (kind + 6 * (enemies >> square & 1)) * 64 + (square ^ flip)) & 2047
        inputs[square] = new
        for block in range(search.network_blocks):
            sums, weights = search.hidden_sums[view, block], search.hidden_weights[block]
            write(sums, read(sums) + read(weights[new]) - read(weights[old]))
        changed = without_lowest(changed)
    return view


@inline
def network_output(search: Search, node: Node) -> int:
    """In hundredths of a pawn, from the mover's view. Both sides have been surveyed."""
    if is_mop_up(node):
        return 0
    ours, theirs = _update(search, node, node.side & 1), _update(search, node, ~node.side & 1)
    count, total = list_facts(search, node), 0
    for block in range(search.network_blocks):
        sums, weights = read(search.hidden_sums[ours, block]), search.hidden_weights[block]
        for number in range(count):
            sums = sums + read(weights[search.facts[number] & 2047])
        active = clip(sums, 0, HIDDEN_ONE)
        total += dot(active * read(search.output_weights[0, block]), active)
        active = clip(read(search.hidden_sums[theirs, block]), 0, HIDDEN_ONE)
        total += dot(active * read(search.output_weights[1, block]), active)
    return total * OUTPUT_HUNDREDTHS // OUTPUT_DIVISOR
