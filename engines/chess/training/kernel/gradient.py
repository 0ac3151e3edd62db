"""The network in floating point: its error on samples, and the gradient of that error."""

from typing import Annotated

from engines.chess.kernel.attacks import king_square, occupied_squares
from engines.chess.kernel.evaluate_pieces import survey
from engines.chess.kernel.network_facts import list_facts
from engines.chess.kernel.state import BLACK, MAX_BLOCKS, MAX_FACTS, Node, Search
from engines.chess.network import BIAS_ROW, BLOCK, FIRST_OUTPUT_ROW, OUTPUT_HUNDREDTHS, ROWS
from engines.chess.training.kernel.samples import BASE, TARGET, TARGET_ONE, Sample, expected_points, unpack
from engines.search.compiling.intrinsics import lowest_square, neighbour, without_lowest
from engines.search.compiling.jit import Floats, Record, Words, inline, kernel
from engines.search.compiling.vectors import clip, dot, read, write

_STEEP = 1e9


class Learner(Record):
    """The weights, by block of the hidden layer, and what a pass over samples adds up."""

    weights: Annotated[Floats, (MAX_BLOCKS, ROWS, BLOCK)]
    gradient: Annotated[Floats, (MAX_BLOCKS, ROWS, BLOCK)]
    active: Annotated[Floats, (2, MAX_BLOCKS, BLOCK)]
    inputs: Annotated[Words, (2, 32 + MAX_FACTS)]
    input_counts: Annotated[Words, (2,)]
    blocks: int


@inline
def _list_inputs(learner: Learner, search: Search, node: Node) -> None:
    """Of a position with White to move."""
    our_flip, their_flip = 7 * (king_square(node, 0) >> 2 & 1), 56 + 7 * (king_square(node, 1) >> 2 & 1)
    squares, men = occupied_squares(node), 0
    while squares:
        square = lowest_square(squares) & 63
        kind, side = node.kinds[square], node.sides[BLACK] >> square & 1
        learner.inputs[0, men & 31] = (kind + 6 * side) * 64 + (square ^ our_flip)
        learner.inputs[1, men & 31] = (kind + 6 - 6 * side) * 64 + (square ^ their_flip)
        squares, men = without_lowest(squares), men + 1
    for side in range(2):
        survey(search, node, side)
    facts = list_facts(search, node)
    for number in range(facts):
        learner.inputs[0, men + number & 255] = search.facts[number]
    learner.input_counts[0], learner.input_counts[1] = men + facts, men


@inline
def _forward(learner: Learner) -> float:
    output = 0.0
    for block in range(learner.blocks):
        weights = learner.weights[block]
        for view in range(2):
            sums = read(weights[BIAS_ROW])
            for number in range(learner.input_counts[view]):
                sums = sums + read(weights[learner.inputs[view, number] & 2047])
            active = clip(sums, 0, 1)
            write(learner.active[view, block], active)
            output += dot(active * active, read(weights[FIRST_OUTPUT_ROW + view]))
    return output


@inline
def _backward(learner: Learner, slope: float) -> None:
    for block in range(learner.blocks):
        gradient = learner.gradient[block]
        for view in range(2):
            active, row = read(learner.active[view, block]), FIRST_OUTPUT_ROW + view
            write(gradient[row], read(gradient[row]) + active * active * slope)
            is_below_one = clip((active - 1) * -_STEEP, 0, 1)
            pull = active * is_below_one * read(learner.weights[block, row]) * (2 * slope)
            write(gradient[BIAS_ROW], read(gradient[BIAS_ROW]) + pull)
            for number in range(learner.input_counts[view]):
                target = gradient[learner.inputs[view, number] & 2047]
                write(target, read(target) + pull)


@kernel
def squared_error(
    learner: Learner, search: Search, node: Node, first: Sample, count: int, scale: float, learns: bool
) -> float:
    """In expected points, summed over the samples. If it `learns`, their gradients are added up too."""
    total = 0.0
    for index in range(count):
        sample = neighbour(first, index)
        unpack(sample, node)
        _list_inputs(learner, search, node)
        guess = expected_points(sample.labels[BASE] + OUTPUT_HUNDREDTHS * _forward(learner), scale)
        miss = guess - sample.labels[TARGET] / TARGET_ONE
        total += miss * miss
        if learns:
            _backward(learner, 2 * miss * guess * (1 - guess) * OUTPUT_HUNDREDTHS / scale)
    return total
