"""Built-in chess terms as a user would write them. Each function is named after the weight that it takes."""

from arena import bits, compiled, get_game
from engines.evaluation.weights import load_evaluation

MIDDLE, END = (
    [value / 1000 for value in phase]
    for phase in load_evaluation(get_game("chess"), "classic").weights["piece_squares"]
)


@compiled
def material_pawn(own, pawns):
    return bits.squares(own & pawns)


@compiled
def material_knight(own, knights):
    return bits.squares(own & knights)


@compiled
def material_bishop(own, bishops):
    return bits.squares(own & bishops)


@compiled
def material_rook(own, rooks):
    return bits.squares(own & rooks)


@compiled
def material_queen(own, queens):
    return bits.squares(own & queens)


@compiled
def middle_squares(own, pawns, knights, bishops, rooks, queens, kings):
    for kind, pieces in enumerate((pawns, knights, bishops, rooks, queens, kings)):
        for square in bits.squares(own & pieces):
            yield square, MIDDLE[64 * kind + square]


@compiled
def end_squares(own, pawns, knights, bishops, rooks, queens, kings):
    for kind, pieces in enumerate((pawns, knights, bishops, rooks, queens, kings)):
        for square in bits.squares(own & pieces):
            yield square, END[64 * kind + square]
