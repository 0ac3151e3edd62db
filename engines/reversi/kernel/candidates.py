"""A node's list of moves, and the line that the best of them begins."""

from engines.reversi.kernel.claims import is_claimed
from engines.reversi.kernel.state import NO_SQUARE, PASS_SQUARE, Search
from engines.reversi.kernel.table import square_of
from engines.search.compiling.jit import inline

_PUT_OFF = 1 << 50


@inline
def first_choice(search: Search, ply: int, facts: int) -> int:
    return search.root_square if ply == 0 and search.root_square != NO_SQUARE else square_of(facts)


@inline
def is_among(moves: int, square: int) -> bool:
    return square < PASS_SQUARE and moves >> square & 1 != 0


@inline
def take_best(search: Search, ply: int, left: int, shared_check: int) -> int:
    """Remove the best of the `left` candidates. At a shared node, those that other threads have claimed go last."""
    while True:
        best = search.candidates[ply, 0] * 64
        for index in range(1, left):
            best = max(best, search.candidates[ply, index] * 64 + index)
        square: int = best >> 6 & 63
        if shared_check and best >> 6 > -_PUT_OFF // 2 and is_claimed(search, shared_check, square):
            search.candidates[ply, best & 63] -= _PUT_OFF
        else:
            search.candidates[ply, best & 63] = search.candidates[ply, left - 1]
            return square


@inline
def extend_line(search: Search, ply: int, square: int) -> None:
    search.lines[ply, 0] = square
    for index in range(search.line_lengths[ply + 1]):
        search.lines[ply, index + 1] = search.lines[ply + 1, index]
    search.line_lengths[ply] = search.line_lengths[ply + 1] + 1
