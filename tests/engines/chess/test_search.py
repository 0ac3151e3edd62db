"""The compiled chess search, through AlphaBeta. `tests/players/test_oracle.py` compares it with MinMax."""

import subprocess
import sys
import threading
import time

import chess
import pytest
from hypothesis import given, settings

from arena import AlphaBeta, Context, Limits, MinMax, play_game
from engines.evaluation.weights import weights_path
from tests.engines.chess.searchers import CHESS, KIWIPETE, random_games, think

SIGNATURES = {"classic": 77_490, "network": 30_216}
"""The nodes of Kiwipete at depth 11. A change to the search or to the weights moves them; a refactoring must not."""
MATE_IN_THREE = "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1"


def prepared(*arguments, **options):
    player = AlphaBeta(*arguments, **options)
    player.prepare(CHESS)
    return player


def test_the_default_backend_is_compiled():
    assert prepared().backend == prepared("material").backend == "compiled"


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_fixed_search_has_its_signature(name):
    assert think(AlphaBeta(name), KIWIPETE, depth=11).nodes == SIGNATURES[name]


@pytest.mark.slow
def test_a_second_process_loads_the_kernels_from_the_cache_and_searches_alike():
    expected = think(AlphaBeta(), KIWIPETE, depth=9)
    program = f"""
from arena import AlphaBeta, Context, Limits, get_game
context, chess = Context(Limits(depth=9)), get_game("chess")
AlphaBeta().choose(chess.start({KIWIPETE!r}), context)
from engines.chess.kernel.search import alpha_beta
print(context.reports[-1].nodes, chess.perft(chess.start(), 4), sum(alpha_beta.stats.cache_hits.values()))
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert output.split() == [str(expected.nodes), "197281", "1"]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.slow
def test_a_game_under_a_node_limit_repeats_exactly(threads):
    start = "r3k3/pp3ppp/8/8/8/8/PP3PPP/2R1K3 w - - 0 1"
    games = [
        play_game(CHESS, AlphaBeta(threads=count), AlphaBeta(threads=count), Limits(nodes=3000), start=start)
        for count in (1, threads)
    ]
    first, second = ([(ply.move, ply.info.nodes, ply.info.score) for ply in game.plies] for game in games)
    assert first == second
    assert all(nodes <= 3000 for _, nodes, _ in first)


@pytest.mark.parametrize("nodes", [1, 2, 5, 30])
def test_a_few_nodes_still_give_a_legal_move(nodes):
    position = CHESS.start(KIWIPETE)
    assert AlphaBeta().choose(position, Context(Limits(nodes=nodes))) in position.legal_moves()


@settings(max_examples=20)
@given(random_games(80))
def test_principal_variations_are_legal(game):
    player = AlphaBeta(hash_megabytes=1)
    for position in game[:-1:8]:
        found = think(player, position, depth=7)
        assert len(position.line_notation(found.pv)) == len(found.pv), position


@settings(max_examples=12)
@given(random_games(60))
@pytest.mark.slow
def test_without_selectivity_both_backends_agree_beyond_the_reach_of_minmax(game):
    position = game[len(game) // 2]
    python, compiled = (AlphaBeta("material", backend=name, selective=False) for name in ("python", "compiled"))
    assert think(compiled, position, depth=4).score == think(python, position, depth=4).score


def test_mate_distances_stay_right_as_the_table_is_kept_from_move_to_move():
    player, position, distances = AlphaBeta(), CHESS.start(MATE_IN_THREE), []
    while not position.outcome():
        found = think(player, position, depth=12)
        distances.append((found.score.plies, found.score.value > 0))
        position = position.play(found.pv[0])
    assert distances == [(5, True), (4, False), (3, True), (2, False), (1, True)]
    assert position.outcome().reason == "checkmate"


def test_the_table_carries_a_pawn_ending_far_past_the_horizon():
    # Lasker and Reichhelm, 1901: only Kb1 wins, and the pawn falls more than twenty plies later.
    found = think(AlphaBeta(), "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1", depth=32)
    assert found.pv[0] == "a1b1"


@pytest.mark.parametrize(
    ("fen", "best"),
    [
        ("8/5P1k/5K2/8/8/8/8/8 w - - 0 1", "f7f8r"),  # a queen would stalemate
        ("8/8/8/8/8/6k1/4q1p1/R4K2 w - - 0 1", "f1e2"),
        ("2rkr3/2p1p3/8/8/8/8/8/RK6 w A - 0 1", "b1a1"),  # Chess960 castling, with mate
    ],
)
def test_rare_moves_are_found(fen, best):
    assert think(AlphaBeta(), fen, depth=14).pv[0] == best


def test_quiescence_sees_the_recapture():
    fen = "4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1"
    assert think(AlphaBeta("material", selective=False), fen, depth=1).pv[0] == "d1d5"
    assert think(AlphaBeta("material"), fen, depth=1).pv[0] != "d1d5"


@pytest.mark.parametrize("fen", ["8/8/8/5k2/8/8/1Q6/K7 w - - 0 1", "8/8/8/8/8/2k5/1R6/K7 w - - 0 1"])
def test_a_bare_king_is_mated(fen):
    game = play_game(CHESS, AlphaBeta(), AlphaBeta(), Limits(nodes=20_000), start=fen)
    assert game.outcome.reason == "checkmate"


def test_several_lines_have_the_values_of_the_best_moves():
    position = CHESS.start(KIWIPETE)
    replies = [think(MinMax(), position.play(move), depth=1) for move in position.legal_moves()]
    found = think(AlphaBeta(selective=False, lines=4), position, depth=2)
    values = [found.score.value, *(line.score.value for line in found.alternatives)]
    assert values == sorted((-reply.score.value for reply in replies), reverse=True)[:4]


@pytest.mark.parametrize("threads", [1, 2])
def test_every_move_can_have_its_own_line(threads):
    position = CHESS.start("4k3/1P6/8/8/8/8/8/R3K2R w KQ - 0 1")
    found = think(AlphaBeta(lines=100, threads=threads), position, depth=6)
    assert sorted([found.pv[0], *(line.pv[0] for line in found.alternatives)]) == sorted(position.legal_moves())


def test_an_edited_weight_is_used_without_compiling(tmp_path):
    fen, path = "4k3/8/8/2n1r3/3P4/8/8/K7 w - - 0 1", tmp_path / "knights.toml"
    text = weights_path(CHESS, "material").read_text()
    path.write_text(text.replace("knight = { middle = 3.0, end = 3.0 }", "knight = { middle = 20, end = 20 }"))
    assert think(AlphaBeta("material"), fen, depth=2).pv[0] == "d4e5"
    assert think(AlphaBeta(str(path)), fen, depth=2).pv[0] == "d4c5"


def test_helper_threads_search_too_and_end_with_the_player():
    before, player = threading.active_count(), AlphaBeta(threads=3, selective=False)
    alone = think(AlphaBeta(selective=False), "8/5pk1/6p1/8/8/6P1/5PK1/R7 w - - 0 1", depth=8)
    assert think(player, "8/5pk1/6p1/8/8/6P1/5PK1/R7 w - - 0 1", depth=8).score == alone.score
    assert threading.active_count() > before
    player.close()
    assert threading.active_count() == before


@pytest.mark.parametrize("threads", [1, 2])
def test_the_deadline_is_kept(threads):
    player, overruns = prepared(threads=threads), []
    for _ in range(5):
        context = Context(Limits(move_time=0.05))
        player.choose(CHESS.start(KIWIPETE), context)
        overruns.append(context.elapsed() - 0.05)
    player.close()
    # The best of them, because a busy machine may take the processor away at any time.
    assert min(overruns) < 0


@pytest.mark.parametrize("threads", [1, 2])
def test_an_unlimited_search_stops_when_asked(threads):
    player, context = prepared(threads=threads), Context()
    threading.Timer(0.1, context.stop.set).start()
    began = time.perf_counter()
    move = player.choose(CHESS.start(), context)
    player.close()
    assert time.perf_counter() - began < 2
    assert chess.Move.from_uci(move) in chess.Board().legal_moves


@pytest.mark.parametrize("depth", [2, 3, 4, 6])
def test_a_quiet_retreat_late_in_the_order_is_not_pruned_from_the_main_line(depth):
    classic, network = (think(AlphaBeta(name), "e4 e5 Qh5", depth=depth).score.value for name in SIGNATURES)
    assert abs(classic) < 1.5
    assert abs(network) < 2.5  # it thinks less of the queen's place, but loses no piece either
