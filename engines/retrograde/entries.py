"""A table has one byte for each index: a draw, no position, or one more than the plies to the end of best play.

The side to move at the end has lost. So the mover wins after an odd number of plies, and loses after an even one.
"""

DRAW = 0
LOST = 1
NO_POSITION = 255
"""An impossible arrangement, or the mirror image of one that has another index."""
MOST_PLIES = NO_POSITION - 2


def plies_of(entry: int) -> int:
    return entry - 1


def is_win(entry: int) -> bool:
    return entry != DRAW and entry % 2 == 0


def describe(entry: int) -> str:
    if entry in (DRAW, NO_POSITION):
        return "a draw" if entry == DRAW else "no position"
    plies = plies_of(entry)
    return f"a {'win' if is_win(entry) else 'loss'} in {plies} {'ply' if plies == 1 else 'plies'}"


def worth_of_move(entry_after: int) -> int:
    """Higher is better for the side that moves: a quick win, a slow win, a draw, a slow loss, a quick loss."""
    if entry_after == DRAW:
        return 0
    return NO_POSITION - entry_after if entry_after % 2 else entry_after - NO_POSITION
