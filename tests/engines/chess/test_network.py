"""The network: its plain twin against the formula, the kernel against the twin, and its file."""

import os
import random
import subprocess
import sys
from array import array
from pathlib import Path

import chess
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena import AlphaBeta, InputError, MinMax
from engines.chess.network import Network, parse_network
from engines.chess.terms.network_inputs import inputs_of
from engines.evaluation.weights import parse_evaluation
from tests.engines.chess.searchers import CHESS, KIWIPETE, random_games, think
from tests.engines.chess.test_compiled_evaluation import assert_equal_values
from tests.positions import random_line

ALONE = 'game = "chess"\ntables = "net.bin"\n[terms.network]\noutput = { middle = 1, end = 1 }\n'
MOST_FACTS = "rnbqkbnr/8/8/PPPPPPPP/pppppppp/8/8/RNBQKBNR w"


def random_network(seed, hidden=64, spread=60):
    rng = np.random.default_rng(seed)
    parts = [(spread, 1537 * hidden), (127, 2 * hidden)]
    return Network(hidden, array("h", np.concatenate([rng.integers(-most, most + 1, n) for most, n in parts]).tolist()))


def evaluation_with(network, text=None, code=None):
    text = text or CHESS.trainer(Path()).weights_text("net.bin")
    return parse_evaluation(CHESS, text, "net.toml", network.to_bytes(), code)


def by_the_formula(network, position):
    """In floating point, with python-chess turning the board."""
    board, rows, output = position.board, np.array(network.weights, float).reshape(-1, network.hidden), 0
    facts = [each for each in inputs_of(position)[0] if each >= 768]
    for number, viewer in enumerate((board.turn, not board.turn)):
        seen = board if viewer else board.mirror()
        seen = seen.transform(chess.flip_horizontal) if chess.square_file(seen.king(chess.WHITE)) > 3 else seen
        inputs = ["PNBRQKpnbrqk".index(piece.symbol()) * 64 + square for square, piece in seen.piece_map().items()]
        sums = rows[[*inputs, *facts * (1 - number), 1536]].sum(axis=0)
        output += np.clip(sums / 255, 0, 1) ** 2 @ rows[1537 + number] / 64
    return 200 * output


def test_the_facts_of_a_small_position():
    subjects = "count", "moves", "danger", "ring", "check", "own king", "enemy king", "stop"
    inputs, _ = inputs_of(CHESS.start("7k/8/8/2p5/3R4/8/6P1/7K b"))
    facts = [np.unravel_index(each - 768, (2, 8, 6, 8)) for each in inputs if each >= 768]
    told = [f"{'bw'[side]} {subjects[subject]} {kind + 1}: {level}" for side, subject, kind, level in facts]
    black = "count 1: 0", "moves 6: 3", "danger 1: 1", "own king 3: 5", "enemy king 3: 5", "stop 3: 1"
    white = "count 1: 0", "count 4: 0", "count 6: 4", "moves 4: 7", "moves 6: 2", "danger 4: 5", "check 4: 1"
    white += "own king 1: 2", "enemy king 1: 5", "stop 1: 0"
    assert sorted(told) == sorted([f"b {fact}" for fact in black] + [f"w {fact}" for fact in white])


def test_the_twin_follows_the_formula():
    network = random_network(1, 128)
    evaluation = evaluation_with(network, ALONE)
    for position in random_line(CHESS, 1, 150)[::5]:
        assert evaluation.value(position) == pytest.approx(by_the_formula(network, position) - 0.5, abs=0.501)


@given(random_games(), st.sampled_from([(64, 60), (192, 210), (512, 30)]))
def test_the_kernel_equals_the_twin_as_the_position_moves_on_and_jumps(game, shape):
    jumps = random.Random(1).choices(game, k=4)
    assert_equal_values(evaluation_with(random_network(2, *shape)), game[:6] + jumps + game[-6:])


@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_weights_do_not_overflow(sign):
    network = Network(512, array("h", [210] * 1537 * 512 + [127 * sign] * 2 * 512))
    assert_equal_values(
        evaluation_with(network, ALONE.replace("1,", "1000,")), [CHESS.start(), CHESS.start(MOST_FACTS)]
    )


def test_its_weight_is_blended_and_adds_to_terms_of_ones_own():
    text = 'code = "mine.py"\n' + ALONE.replace("1, end = 1", "0.3, end = -1.7")
    text += "[terms.horses]\nweight = { middle = 0.123, end = 2 }\n"
    code = "from arena import compiled\n@compiled\ndef horses(own, knights):\n    return (own & knights).bit_count()\n"
    evaluation = evaluation_with(random_network(3), text, code)
    assert all(term.is_compiled for term in evaluation.own_terms)
    assert_equal_values(evaluation, random_line(CHESS, 3, 100)[::10])


def test_it_is_silent_only_against_a_bare_king_without_pawns():
    evaluation = evaluation_with(random_network(4), ALONE)
    positions = [CHESS.start(f"k7/8/8/8/8/8/{rank}/K2R4 w") for rank in ("8", "7P", "7n")]
    assert [bool(evaluation.value(position)) for position in positions] == [False, True, True]
    assert_equal_values(evaluation, positions)


def test_a_pieces_share_is_what_is_lost_without_it():
    evaluation, board = evaluation_with(random_network(5), ALONE), chess.Board()
    shares = {part.square: part.value for part in evaluation.explain(CHESS.start())}
    board.remove_piece_at(chess.G1)
    assert shares["g1"] == evaluation.value(CHESS.start()) - evaluation.value(CHESS.start(board.fen()))


def test_the_search_finds_the_value_of_minmax():
    evaluation = evaluation_with(random_network(6))
    scores = [
        think(player, KIWIPETE, depth=2).score
        for player in (MinMax(evaluation), AlphaBeta(evaluation, selective=False))
    ]
    assert scores[0] == scores[1]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-1], "damaged"),
        (lambda data: b"ArenaRev" + data[8:], "not a file of"),
        (lambda data: data[:8] + b"\2" + data[9:], "upgrade Arena"),
        (lambda data: random_network(1, spread=211).to_bytes(), "damaged"),
        (lambda data: random_network(1, hidden=32).to_bytes(), "damaged"),
        (lambda data: Network(128, random_network(1).weights).to_bytes(), "damaged"),
    ],
)
def test_a_bad_file_is_refused(spoil, message):
    with pytest.raises(InputError, match=f"net.bin .*{message}"):
        parse_network(spoil(random_network(1).to_bytes()), "net.bin")


@pytest.mark.slow
@pytest.mark.parametrize("processor", ["generic", "haswell"])
def test_narrower_processors_compute_the_same(processor):
    import llvmlite.binding as llvm

    if processor == "haswell" and not llvm.get_host_cpu_features().get("avx2"):
        pytest.skip("this processor has no AVX2")
    result = subprocess.run(
        [sys.executable, "-m", "tests.engines.chess.network_kernel"],
        env={**os.environ, "NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": ""},
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
    )
    assert result.stdout == "ok\n", result.stderr
