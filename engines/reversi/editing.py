"""Setting up a Reversi position. Puzzles and handicaps may be unreachable, so that is only a warning."""

from engines.editing import Draft, Flaw, PositionEditor
from engines.position import Position, Side
from engines.reversi.bitboards import SQUARE_INDEX, SQUARES, legal_squares, ray, squares_of
from engines.reversi.formats import parse_diagram
from engines.reversi.rules import START, ReversiPosition

_CENTRE = START.mover | START.opponent
_WAYS = [(columns, rows) for columns in (-1, 0, 1) for rows in (-1, 0, 1) if columns or rows]
_SHORTEST_RUNS = [[bits[0] | bits[1] for way in _WAYS if len(bits := ray(square, *way)) > 1] for square in range(64)]
"""For each square: a disc that a move there flips, with the disc behind it."""


class ReversiEditor(PositionEditor):
    kinds = ("disc",)

    def draft_of(self, position: Position) -> Draft:
        return Draft(position.pieces(), position.turn)

    def read(self, text: str) -> Draft:
        return self.draft_of(parse_diagram(text))

    def sketch(self, draft: Draft) -> ReversiPosition:
        mover, opponent = (
            sum(1 << SQUARE_INDEX[square] for square, piece in draft.pieces.items() if piece.side is side)
            for side in (draft.turn, draft.turn.other)
        )
        return ReversiPosition(mover, opponent, draft.turn)

    def flaws(self, draft: Draft) -> list[Flaw]:
        position = self.sketch(draft)
        occupied = position.mover | position.opponent
        if not occupied:
            return [Flaw("The board has no discs.")]
        flaws = []
        if empty := _CENTRE & ~occupied:
            flaws.append(Flaw("The four centre squares are filled from the start.", _names(empty), is_fatal=False))
        if stranded := occupied & ~_reachable(occupied):
            text = "No move can have put a disc on the marked squares: each needs a row of two earlier discs beside it."
            flaws.append(Flaw(text, _names(stranded), is_fatal=False))
        if not flaws and position.key() != START.key() and not _has_last_move(position):
            name = position.game.side_names[draft.turn.other]
            text = f"{name} cannot have made the last move: that leaves three in a row, ending outside the centre."
            flaws.append(Flaw(text, is_fatal=False))
        return flaws


def _reachable(occupied: int) -> int:
    """The discs that can be laid one after another from the centre, whatever their colours."""
    laid = _CENTRE
    while more := sum(1 << square for square in squares_of(occupied & ~laid) if _ends_a_run(square, laid)):
        laid |= more
    return laid


def _has_last_move(position: ReversiPosition) -> bool:
    may_have_passed = not legal_squares(position.opponent, position.mover)
    sides: list[Side] = [position.turn.other, *[position.turn] * may_have_passed]
    return any(_ends_a_run(square, own) for own in map(position.discs, sides) for square in squares_of(own & ~_CENTRE))


def _ends_a_run(square: int, discs: int) -> bool:
    return any(run & discs == run for run in _SHORTEST_RUNS[square])


def _names(bits: int) -> tuple[str, ...]:
    return tuple(SQUARES[square] for square in squares_of(bits))


EDITOR = ReversiEditor()
