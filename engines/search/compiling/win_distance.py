"""Wins in a transposition table, which counts their distance from its position, where a search counts from the root."""

from engines.score import WON
from engines.search.compiling.jit import inline


@inline
def moved_away(value: int, plies: int) -> int:
    """The value as it is seen from `plies` further back."""
    if value >= WON:
        return value - plies
    return value + plies if value <= -WON else value
