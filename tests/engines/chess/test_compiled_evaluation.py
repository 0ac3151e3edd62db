"""The compiled evaluation equals the explained one, whatever the weights."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engines.evaluation.linear import WEIGHT_SCALE, Evaluation
from engines.evaluation.weights import MAX_WEIGHT, load_evaluation
from tests.engines.chess.searchers import CHESS, random_games, searcher_for

VOCABULARY = CHESS.vocabulary


def evaluation_of(draw_weight, terms=VOCABULARY.terms):
    sizes = {term.name: len(term.weights) * (64 if term.by_square else 1) for term in terms}
    weights = {name: tuple(tuple(draw_weight() for _ in range(size)) for _ in "me") for name, size in sizes.items()}
    return Evaluation("test", "chess", VOCABULARY, weights)


def assert_equal_values(evaluation, positions):
    searcher = searcher_for(evaluation)
    for position in positions:
        searcher.take_up(position)
        explained = sum(part.value for part in evaluation.explain(position))
        assert searcher.evaluate() == explained == evaluation.value(position), position


@settings(max_examples=2 * settings().max_examples)
@given(random_games(), st.integers(0, 10**6))
def test_random_weights(game, seed):
    rng = random.Random(seed)
    assert_equal_values(evaluation_of(lambda: rng.randint(-3000, 3000)), game)


@given(random_games(60), st.sets(st.sampled_from(VOCABULARY.terms), max_size=3))
def test_terms_that_are_left_out_count_for_nothing(game, terms):
    rng = random.Random(1)
    assert_equal_values(evaluation_of(lambda: rng.randint(-3000, 3000), terms), game[::4])


@pytest.mark.parametrize("name", ["classic", "material"])
@settings(max_examples=10)
@given(game=random_games())
def test_built_in_weights(name, game):
    assert_equal_values(load_evaluation(CHESS, name), game)


@pytest.mark.parametrize("fen", ["6k1/5ppp/Q7/1Q6/2Q4Q/Q2Q1R2/1Q2Q2R/KNNBBQ2 w - - 0 1", "8/PPPPPPPP/8/8/8/8/8/K6k w"])
def test_the_largest_weights_do_not_overflow(fen):
    assert_equal_values(evaluation_of(lambda: MAX_WEIGHT * WEIGHT_SCALE), [CHESS.start(fen)])


def test_endings_that_random_games_seldom_reach():
    rng = random.Random(3)
    fens = ["k7/8/8/8/8/8/P7/K1B5 w", "k7/8/8/8/8/8/P7/KB6 b", "3k4/7p/2b5/7p/8/8/8/6K1 w", "3k4/7p/3b4/8/8/8/8/6K1 w"]
    fens += ["r3k3/5p2/8/8/8/8/4PP2/1R2K3 b", "4k3/p7/8/8/8/8/P5P1/4K3 w", "2b1k2r/8/8/8/8/8/PP6/2B1K2R b"]
    assert_equal_values(evaluation_of(lambda: rng.randint(-3000, 3000)), map(CHESS.start, fens))


@settings(max_examples=10)
@given(random_games(80))
def test_the_colours_are_treated_alike(game):
    rng = random.Random(2)
    evaluation = evaluation_of(lambda: rng.randint(-3000, 3000))
    for position in game:
        mirrored = CHESS.start(position.board.mirror().shredder_fen())
        assert evaluation.value(mirrored) == evaluation.value(position), position


def amounts(fen, term):
    totals = {}
    for part in evaluation_of(lambda: 1).explain(CHESS.start(fen)):
        if part.term == term:
            totals[part.weight] = totals.get(part.weight, 0) + part.amount
    return {weight: amount for weight, amount in totals.items() if amount}


@pytest.mark.parametrize(
    ("fen", "term", "expected"),
    [
        ("4k3/8/8/8/8/P7/P7/4K3 w", "pawn_structure", {"doubled": 1, "isolated": 2, "exposed": 2}),
        ("4k3/8/8/8/8/8/P7/4K3 b", "passed_pawns", {"rank_2": -1}),
        ("7k/8/8/8/8/8/P7/4K3 w", "passed_pawns", {"rank_2": 1, "unstoppable": 1}),
        (
            "4k3/p7/8/8/8/8/8/R1B1KB1R w",
            "piece_play",
            {"bishop_pair": 1, "rook_open_file": 1, "rook_half_open_file": 1},
        ),
        ("4k3/8/2n1r3/3P4/8/8/8/K7 w", "threats", {"by_pawn": 2, "loose_piece": 1}),
        ("6k1/5ppp/8/8/8/8/8/K3R3 w", "king_attack", {"rook_check": 1}),
        ("k7/8/2K5/8/8/8/8/7R w", "mop_up", {"edge": 6, "closeness": 10}),
        ("k7/8/2K5/8/8/8/8/5NN1 w", "mop_up", {}),
        ("k7/8/2K5/8/8/8/8/5NN1 w", "drawish", {"pawnless_lead": 6}),
        ("2b1k3/8/8/8/8/8/PP6/2B1K3 b", "drawish", {"opposite_bishops_lead": -2}),
        ("k7/8/8/8/6p1/5p2/5P1P/6K1 w", "king_pawns", {"shelter": 2, "storm": 1}),
        ("4k3/4n3/8/8/8/8/8/K3R3 b", "restraint", {"pinned_officer": -1}),
        ("k7/8/8/8/8/8/8/KN6 w", "king_distance", {"knight_to_own": -3, "knight_to_enemy": 3}),
        ("k7/8/8/8/8/8/P7/KRR5 w", "imbalance", {"rook_pair": 1, "pawn_with_rook": -6, "no_pawn": -1, "last_pawn": 1}),
        ("k7/8/8/8/8/8/P7/K1B5 w", "conversion", {"pawn_beyond_four": -9, "one_wing": 3, "wrong_corner": 4}),
        ("k7/8/8/8/8/8/P7/KB6 w", "conversion", {"pawn_beyond_four": -9, "one_wing": 3}),
    ],
)
def test_terms_measure_what_they_say(fen, term, expected):
    assert amounts(fen, term) == expected
