"""The solver, against brute force under the real rules."""

from contextlib import closing

import pytest

from arena import Limits, get_game
from arena.lab.solving.budget import Budget
from arena.lab.solving.prover import Prover
from arena.lab.solving.solver import Solver
from arena.lab.solving.strategy import build_strategy, owner_of
from engines.retrograde.folder import TableFolder
from engines.retrograde.prober import TableProber
from engines.search.backend import Allowance, StopFlag
from tests.arena.lab.mazes import Maze, brute_value
from tests.engines.reversi.slow_solver import move_margins
from tests.positions import live_position

CHESS, REVERSI = get_game("chess"), get_game("reversi")
WALL = "8/8/k7/p1p1p1p1/P1P1P1P1/8/8/K7 w - - 0 1"
MAZES = [live_position(Maze(seed), seed, seed % 7) for seed in range(400)]


def budget(nodes=None):
    return Budget(Limits(200, nodes=nodes), StopFlag())


def solve(position, nodes=None, **options):
    with closing(Solver(position.game, **options)) as solver:
        solver.prepare(position)
        return solver.solve(position, budget(nodes))


def prove(position):
    prover = Prover(position, TableProber(position.game))
    prover.work(Allowance(nodes=500_000))
    assert prover.is_done
    return prover.found


def as_brute_value(position, found):
    size = 1 + abs(found.score.value) if position.game.max_margin else 1000 - (found.score.plies or 0)
    return {"win": size, "draw": 0, "loss": -size}[found.result]


def test_games_with_cycles_repetition_and_counters():
    kinds = set()
    for position in MAZES:
        found = solve(position)
        assert as_brute_value(position, found) == brute_value(position)
        assert solve(position, outcome_only=True).result == found.result
        kinds.add((found.result, found.counts_history))
        for move in found.line:
            values = {each: brute_value(position.play(each)) for each in position.legal_moves()}
            assert values[move] == min(values.values())
            position = position.play(move)
        assert position.outcome() or found.result == "draw"
    assert kinds >= {("win", False), ("draw", False), ("loss", False), ("win", True), ("draw", True)}


def test_every_move_gets_its_own_result():
    for position in MAZES[:60]:
        solver = Solver(position.game)
        results = dict(solver.solve_moves(position, position.legal_moves(), budget()))
        assert sorted(results) == position.legal_moves()
        for move, found in results.items():
            value = -brute_value(position.play(move))
            expected = value if position.game.max_margin else value - (value > 0) + (value < 0)
            assert as_brute_value(position, found) == expected


def test_the_listed_strategy_holds_against_every_defence():
    """It is followed as a reader would, through transpositions too, until the rules end the game."""
    for start in MAZES[:200]:
        solver = Solver(start.game)
        found = solver.solve(start, budget())
        trace, owner = build_strategy(solver, start, found, budget(), 10**5), owner_of(start, found)
        assert not trace.warning
        tree = trace.trees[0]
        children, waiting, done = tree.children(), [(0, start)], set()
        while waiting:
            index, position = waiting.pop()
            if outcome := position.outcome():
                assert outcome.winner is owner or (found.result == "draw" and outcome.winner is None)
                assert (outcome.margin or 0) >= abs(found.score.value) or not start.game.max_margin
            elif (index, position.room, position.earlier) not in done:
                done.add((index, position.room, position.earlier))
                index = index if tree.nodes[index].same_as is None else tree.nodes[index].same_as
                moves = [tree.nodes[child].move for child in children[index]]
                assert len(moves) == 1 if position.turn is owner else moves == position.legal_moves()
                waiting += [(child, position.play(move)) for child, move in zip(children[index], moves, strict=True)]


def test_a_proof_that_is_interrupted_again_and_again_comes_out_the_same():
    for position in MAZES[:100]:
        prover, turn = Prover(position, TableProber(position.game)), 0
        while not prover.is_done:
            prover.work(Allowance(nodes=(turn := turn + 1)))
        assert as_brute_value(position, prover.found) == brute_value(position)


@pytest.mark.parametrize("seed", range(3))
def test_the_generic_prover_agrees_in_reversi(seed):
    position = live_position(REVERSI, seed, 53)
    found, margins = prove(position), move_margins(position)
    assert found.score.value == margins[found.line[0]] == max(margins.values())


@pytest.mark.parametrize(
    ("start", "moves", "result", "plies"),
    [
        ("7k/8/5K2/8/8/8/8/R7 w - - 0 1", "", "win", 3),
        ("7k/8/5K2/8/8/8/8/R7 w - - 97 90", "", "win", 3),
        ("7k/8/5K2/8/8/8/8/R7 w - - 98 90", "", "draw", None),
        ("7k/5K2/8/8/8/8/8/R7 b - - 0 1", "", "loss", 2),
        ("8/8/k7/p1p1p1p1/P1P1P1P1/8/8/K7 b - - 0 1", "", "draw", None),
        # Black is mated at once, unless its only move brings a position about for the third time.
        ("8/5K1k/8/8/8/8/8/R7 w - - 0 1", "a1b1 h7h8 b1a1 h8h7 a1b1 h7h8 b1a1", "draw", None),
        ("8/5K1k/8/8/8/8/8/R7 w - - 0 1", "a1b1 h7h8 b1a1", "loss", 2),
    ],
)
def test_chess_under_its_drawing_rules(start, moves, result, plies):
    position = CHESS.replay(start, moves.split())
    found = prove(position)
    assert (found.result, found.score.plies) == (result, plies)


def test_the_compiled_search_leaves_a_draw_to_the_prover():
    found = solve(CHESS.start(WALL))
    assert (found.result, found.method, found.why_open) == ("draw", "python", "")


@pytest.mark.parametrize("text", ["4K3/8/5k2/1Q6/8/8/8/8 b - - 0 1", "6k1/8/8/8/5K2/8/8/Q7 b - - 0 1"])
def test_a_slow_mate_is_not_called_the_shortest(text):
    """By the tables both take 10 plies. The selective search first meets a mate in 12."""
    found = solve(CHESS.start(text), 2_000_000)
    assert found.result == "loss"
    assert found.score.plies == 10 or not found.is_shortest


@pytest.mark.parametrize("name", ["chess", "reversi", "morris"])
def test_a_large_position_gets_no_guess(name):
    found = solve(get_game(name).start(), 3000)
    assert (found.result, found.score, found.line) == (None, None, ())
    assert found.why_open == "the budget of 3,000 nodes ran out"


def test_a_proof_gives_up_before_memory_does():
    prover = Prover(CHESS.start(), TableProber(CHESS), capacity=100)
    prover.work(Allowance())
    assert (prover.is_full, prover.is_done, prover.found) == (True, False, None)


def test_tables_answer_at_the_root_and_inside_a_proof():
    TableFolder().build(next(endgame for endgame in CHESS.endgames() if endgame.name == "KQK"))
    longest = solve(CHESS.start("8/8/8/5k2/8/8/1Q6/K7 w - - 0 1"))
    assert (longest.method, longest.score.plies, len(longest.line), longest.nodes) == ("tables", 19, 19, 0)
    assert solve(CHESS.start("8/8/8/5k2/8/8/1Q6/K7 w - - 82 90")).result == "draw"

    position = CHESS.start("8/8/8/5k2/8/8/1n6/KQ6 b - - 0 1").play("f5e5")
    prover = Prover(position, TableProber(CHESS), outcome_only=True)
    prover.work(Allowance(nodes=1000))
    assert (prover.found.result, prover.found.is_shortest) == ("win", False)
    assert "at most" in prover.found.verdict(position)
    assert CHESS.replay(str(position), prover.found.line).outcome().reason == "checkmate"
