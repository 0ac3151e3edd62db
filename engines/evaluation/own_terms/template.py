"""The text with which a new file of terms begins."""

from engines.evaluation.terms import EvaluatedGame

_PLAIN = '''
def choices(position):
    """Legal moves of the side to move."""
    return len(position.legal_moves())
'''
_COMPILED = '''
from arena import bits, compiled

CENTRE = bits.named("d4 e4 d5 e5")


@compiled
def centre(own, other):
    """Central squares that are occupied."""
    return bits.squares(own & CENTRE)
'''


def starter_source(game: EvaluatedGame) -> str:
    lines = [
        f"# Terms for {game.title}. Each function is one, unless its name begins with an underscore.",
        "# It returns a number, or yields (square, amount) for the heat map. Its weight prices the amounts.",
    ]
    if bitboards := game.vocabulary.bitboards:
        lines += [
            "# It takes `position`, or any of these bitboards, and with those it can be @compiled:",
            f"#     {', '.join(bitboards.names)}",
            "# With own and other in place of mover and opponent, it is measured for each side, and gives the lead.",
        ]
    return "\n".join(lines) + "\n" + (_COMPILED if bitboards else "\n" + _PLAIN)
