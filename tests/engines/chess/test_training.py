"""Self-play against python-chess, samples against the games, and the gradient against differences."""

from pathlib import Path

import chess
import numpy as np
import pytest
from scipy.special import expit

from engines.evaluation.weights import load_evaluation
from tests.engines.chess.searchers import CHESS, searcher_for
from tests.engines.chess.test_network import evaluation_with

pytestmark = pytest.mark.slow
CLASSIC, SCALE = load_evaluation(CHESS, "classic"), 200.0


@pytest.fixture(scope="module")
def games():
    CHESS.trainer(Path()).load_kernels()
    from engines.chess.training.games import play_batch

    return play_batch(CLASSIC, np.random.default_rng(1), 41, 60, lambda: None)


@pytest.fixture(scope="module")
def samples(games):
    from engines.chess.training.games import samples_of

    return samples_of(games, CLASSIC, SCALE, 0.8)


def boards_of(game):
    board, name_of = chess.Board(), searcher_for(CLASSIC).name_of
    for code in game.moves[: game.length].tolist():
        move = board.parse_uci(name_of(code))
        yield board.copy(), move
        board.push(move)
    yield board, None


def quiet_positions(game):
    for ply, (board, move) in enumerate(boards_of(game)):
        is_mop_up = not board.pawns and 1 in map(int.bit_count, board.occupied_co)
        is_quiet = move and not (board.is_check() or board.is_capture(move) or move.promotion)
        if is_quiet and ply >= game.random_plies and not is_mop_up:
            yield ply, board


def test_games_are_legal_and_those_played_out_end_by_the_rules(games):
    for number, game in enumerate(games):
        *earlier, (last, _) = boards_of(game)
        assert not any(board.is_repetition() or board.is_game_over() for board, _ in earlier)
        if number % 10 == 0:
            assert last.is_game_over() or last.is_repetition() or last.is_fifty_moves()
            assert game.result == (2 * (not last.turn) if last.is_checkmate() else 1)
        elif not last.is_game_over():
            assert game.result == 1 + (game.scores[game.length] >= 800) - (game.scores[game.length] <= -800)
    assert set(games.result) == {0, 1, 2}


def test_a_sample_holds_the_written_value_and_the_fading_sum_of_the_swings_that_follow(games, samples):
    expected = []
    for game in games[:3]:
        points = np.append(expit(game.scores[: game.length] / SCALE), game.result / 2)
        swings = np.diff(points).clip(-0.1, 0.1)
        assert (swings != np.diff(points)).any()
        for ply, board in quiet_positions(game):
            target = np.clip(points[ply] + swings[ply:] @ 0.8 ** np.arange(1, len(points) - ply), 0, 1)
            expected.append((CLASSIC.value(CHESS.start(board.fen())), 2**14 * (target if board.turn else 1 - target)))
    assert samples.labels[: len(expected)] == pytest.approx(np.array(expected), abs=1.01)


def test_an_illegal_move_is_noticed(games):
    from engines.chess.training.games import samples_of

    spoiled = games.copy()
    spoiled[3].moves[20] ^= 1 << 14
    with pytest.raises(ValueError, match="illegal"):
        samples_of(spoiled, CLASSIC, SCALE, 0.8)


def test_the_gradient_is_the_slope_of_the_error(samples):
    from engines.chess.training.kernel.gradient import Learner, squared_error

    learner, searcher, rng = Learner.allocate(), searcher_for(CLASSIC), np.random.default_rng(1)
    learner.blocks, learner.weights[:2] = 2, rng.normal(0.005, 0.05, learner.weights[:2].shape)
    squared_error(learner, searcher.state, searcher.root, samples[0], 2000, SCALE, True)
    weights, gradient = learner.weights.copy(), learner.gradient.copy()
    for rows in (slice(768), slice(768, 1536), slice(1536, 1537), slice(1537, None)):
        step, errors = np.zeros_like(weights), []
        step[:2, rows] = 2e-4 * np.sign(gradient[:2, rows]) * rng.random(step[:2, rows].shape)
        for sign in (1, -1):
            learner.weights[:] = weights + sign * step
            errors.append(squared_error(learner, searcher.state, searcher.root, samples[0], 2000, SCALE, False))
        assert (errors[0] - errors[1]) / 2 == pytest.approx((gradient * step).sum(), rel=0.01)


def test_the_descent_learns_and_reports_the_error_of_the_real_evaluation(games, samples):
    from engines.chess.training.descent import Descent

    descent = Descent(64, SCALE, np.random.default_rng(1))
    before = descent.error(samples)
    for number in range(80):
        list(descent.take_pass(samples, number, 80))
    assert descent.error(samples) < 0.7 * before

    evaluation = evaluation_with(descent.network())
    values = [evaluation.value(CHESS.start(board.fen())) for game in games[:4] for _, board in quiet_positions(game)]
    misses = expit(np.array(values) / SCALE) - samples.labels[: len(values), 1] / 2**14
    assert np.mean(misses**2) == pytest.approx(descent.error(samples[: len(values)]), rel=0.03)

    network = descent.network()
    resumed, afresh = (Descent(hidden, SCALE, np.random.default_rng(2), network) for hidden in (64, 128))
    assert (resumed.network().weights, afresh.error(samples)) == (network.weights, before)
