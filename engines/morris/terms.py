"""What Morris evaluations measure."""

from collections.abc import Callable, Iterator, Sequence

from engines.evaluation.terms import Feature, Term, Vocabulary
from engines.morris.board import ADJACENT, ALL, FEWEST, POINTS, ROWS, STONES, closing_points, neighbours, points_of
from engines.morris.rules import MorrisPosition

_Groups = Callable[[int, int, int], Sequence[int]]
"""From one side's stones, its stones in hand and the empty points, to the points that each weight counts."""


def _counting(name: str, description: str, weights: tuple[str, ...], groups: _Groups) -> Term:
    """A term that counts points for the mover, less those for the opponent."""

    def both(position: MorrisPosition) -> Iterator[tuple[int, int]]:
        mover, opponent, hands = position.mover, position.opponent, position.hands
        empty = ALL ^ (mover | opponent)
        return zip(groups(mover, hands[0], empty), groups(opponent, hands[1], empty), strict=True)

    def measure(position: MorrisPosition) -> Iterator[Feature]:
        for slot, (own, other) in enumerate(both(position)):
            yield from ((slot, 1, point) for point in points_of(own))
            yield from ((slot, -1, point) for point in points_of(other))

    def summarise(position: MorrisPosition) -> list[Feature]:
        return [(slot, own.bit_count() - other.bit_count(), None) for slot, (own, other) in enumerate(both(position))]

    return Term(name, description, weights, measure, summarise=summarise)


def stones(position: MorrisPosition) -> Iterator[Feature]:
    yield 0, position.hands[0] - position.hands[1], None
    yield from ((0, 1, point) for point in points_of(position.mover))
    yield from ((0, -1, point) for point in points_of(position.opponent))


def _stone_balance(position: MorrisPosition) -> list[Feature]:
    own_hand, other_hand = position.hands
    return [(0, position.mover.bit_count() + own_hand - position.opponent.bit_count() - other_hand, None)]


def points(position: MorrisPosition) -> Iterator[Feature]:
    for point in points_of(position.mover):
        yield point, 1, point
    for point in points_of(position.opponent):
        yield point, -1, point


def _mills(own: int, in_hand: int, empty: int) -> tuple[int]:
    return (own & closing_points(own),)


def _threats(own: int, in_hand: int, empty: int) -> tuple[int, int, int]:
    open_lines = closing_points(own) & empty
    if in_hand or own.bit_count() == FEWEST:
        return open_lines, open_lines, 0
    ready = running = 0
    for target in points_of(open_lines):
        for origin in points_of(ADJACENT[target] & own):
            closing = closing_points(own ^ 1 << origin)
            ready |= closing & 1 << target
            if closing >> origin & 1:
                running |= closing & 1 << target
    return open_lines, ready, running


def _mobility(own: int, in_hand: int, empty: int) -> tuple[int, int]:
    if not in_hand and own.bit_count() == FEWEST:
        return 0, 0
    return neighbours(own) & empty, own & ~neighbours(empty)


def _flying(own: int, in_hand: int, empty: int) -> tuple[int]:
    return (own if not in_hand and own.bit_count() == FEWEST else 0,)


def tempo(position: MorrisPosition) -> list[Feature]:
    return [(0, 1, None)]


def stage(position: MorrisPosition) -> int:
    """The middle is reached when the last stone is placed, and the end when a side flies."""
    placed = 2 * STONES - sum(position.hands)
    if placed < 2 * STONES:
        return placed
    return placed + 3 * (STONES - max(FEWEST, min(position.mover.bit_count(), position.opponent.bit_count())))


VOCABULARY = Vocabulary(
    terms=(
        Term("stones", "Stones on the board and in hand.", ("stone",), stones, summarise=_stone_balance),
        Term("points", "A value for a stone on each point.", ("stone",), points, by_square=True),
        _counting("mills", "Stones that stand in a mill.", ("stone",), _mills),
        _counting(
            "threats",
            "Empty points in line with two stones; those that a move can fill; those filled from another mill.",
            ("open_line", "ready", "running_mill"),
            _threats,
        ),
        _counting("mobility", "Points to slide to, and stones that cannot slide.", ("point", "blocked"), _mobility),
        _counting("flying", "Stones that fly.", ("stone",), _flying),
        Term("tempo", "Having the move.", ("move",), tempo),
    ),
    phases=("opening", "middle", "end"),
    stage=stage,
    stages_per_phase=2 * STONES,
    squares=POINTS,
    table_rows=ROWS,
)
