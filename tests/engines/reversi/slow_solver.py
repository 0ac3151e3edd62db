"""The result of best play by plain minimax, on the slow rules."""

from functools import cache

from tests.engines.reversi.slow_rules import successors


@cache
def margin(text, passed=False):
    """The mover's final lead."""
    if after := successors(text):
        return max(-margin(each) for each in after.values())
    cells, own = text.split()
    other = "O" if own == "X" else "X"
    if not passed:
        return -margin(f"{cells} {other}", True)
    lead = cells.count(own) - cells.count(other)
    return lead + cells.count("-") * ((lead > 0) - (lead < 0))


def move_margins(position):
    return {move: -margin(str(position.play(move))) for move in position.legal_moves()}
