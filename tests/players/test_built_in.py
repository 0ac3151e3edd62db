import random
import subprocess
import sys

import pytest

from arena import AlphaBeta, Context, Greedy, InputError, Limits, MinMax, Random, TimeControl, get_game, play_game
from engines.search.backend import StopFlag
from players.search.limits import ClockReading, move_budget
from tests.positions import live_position

REVERSI, CHESS = get_game("reversi"), get_game("chess")
PLAYERS = {
    "random": Random,
    "greedy": Greedy,
    "minmax": MinMax,
    "alphabeta": AlphaBeta,
    "python": lambda: AlphaBeta(backend="python"),
}
SEARCHES = ["minmax", "alphabeta", "python"]


@pytest.mark.parametrize("game", [REVERSI, CHESS], ids=repr)
@pytest.mark.parametrize("kind", PLAYERS)
class TestEveryPlayer:
    @pytest.mark.parametrize("limits", [Limits(depth=1), Limits(nodes=1), Limits(nodes=50), Limits(move_time=1e-6)])
    def test_it_answers_with_a_legal_move_under_any_limit(self, game, kind, limits):
        player = PLAYERS[kind]()
        for seed in range(4):
            position = live_position(game, seed, 15 * seed + 5)
            assert player.choose(position, Context(limits)) in position.legal_moves()

    def test_the_same_seed_gives_the_same_game(self, game, kind):
        one, other = (play_game(game, PLAYERS[kind](), Random(), Limits(nodes=40), seed=5) for _ in range(2))
        assert one.moves == other.moves
        assert one.incident is None

    def test_a_stopped_search_still_answers(self, game, kind):
        stop = StopFlag()
        stop.set()
        assert PLAYERS[kind]().choose(game.start(), Context(Limits(depth=60), stop=stop)) in game.start().legal_moves()


@pytest.mark.parametrize("game", [REVERSI, CHESS], ids=repr)
@pytest.mark.parametrize("kind", SEARCHES)
def test_under_a_clock_the_deepest_finished_search_is_played(game, kind):
    player, position = PLAYERS[kind](), live_position(game, 1, 12)
    player.prepare(game)
    context = Context(Limits(move_time=0.3, depth=60))
    assert player.choose(position, context) == context.reports[-1].pv[0]
    assert context.should_stop()
    assert context.reports[-1].depth < 60


@pytest.mark.parametrize("backend", ["python", "compiled"])
def test_alphabeta_reports_each_depth(backend):
    context = Context(Limits(depth=4))
    AlphaBeta("classic", backend=backend, selective=False).choose(REVERSI.start("f5d6c3"), context)
    assert [(info.depth, len(info.pv)) for info in context.reports] == [(1, 1), (2, 2), (3, 3), (4, 4)]
    last = context.reports[-1]
    assert 0 < last.extra["first_move_cutoffs"] <= last.extra["cutoffs"] < last.nodes
    assert 0 < last.extra["table_hits"] <= last.extra["table_probes"]
    assert last.extra["branching_factor"] > 1
    assert last.speed > 0


@pytest.mark.parametrize("kind", SEARCHES)
def test_a_mate_is_proven_with_its_distance(kind):
    context = Context(Limits(depth=3))
    assert PLAYERS[kind]().choose(CHESS.start("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"), context) == "a1a6"
    assert (context.reports[-1].score.plies, str(context.reports[-1].score)) == (3, "#2")


def test_quiescence_sees_the_recapture_that_minmax_misses():
    position, limits = CHESS.start("4k3/8/2p5/3p4/8/8/8/3QK3 w - - 0 1"), Limits(depth=1)
    assert MinMax("material").choose(position, Context(limits)) == "d1d5"
    assert AlphaBeta("material", backend="python").choose(position, Context(limits)) != "d1d5"


def test_greedy_takes_the_best_move_of_any_evaluator():
    def fears_f4(position):
        return -1.0 if position.last_move == "f4" else 0.0

    assert Greedy(fears_f4).choose(REVERSI.start("f5"), Context()) == "f4"
    assert Greedy().choose(CHESS.start("4k3/8/8/p2q4/8/8/8/R2QK3 w - - 0 1"), Context()) == "d1d5"


def test_random_draws_from_the_contexts_generator():
    position = CHESS.start()
    assert Random().choose(position, Context(rng=random.Random(3))) == random.Random(3).choice(position.legal_moves())


@pytest.mark.parametrize("answer", [float("nan"), float("inf"), None, "1"])
def test_an_evaluator_that_gives_no_number_is_an_error(answer):
    with pytest.raises(ValueError, match="finite number"):
        AlphaBeta(lambda position: answer).choose(REVERSI.start(), Context(Limits(depth=1)))


def test_the_backend_never_changes_silently():
    with pytest.raises(InputError, match="backend=python"):
        AlphaBeta(lambda position: 0.0, backend="compiled").prepare(REVERSI)
    record = play_game(REVERSI, AlphaBeta(), AlphaBeta(lambda position: 0.0), Limits(depth=1))
    assert record.backends == ("compiled", "python")


@pytest.mark.parametrize("control", ["10", "1+0.1", "40/60", "1/0.5", "0.05+1"])
def test_spending_every_budget_never_empties_the_clock(control):
    tc = TimeControl.parse(control)
    remaining = tc.base
    for move in range(200):
        budget = move_budget(Limits(tc=tc), ClockReading(remaining, tc.moves and tc.moves - move % tc.moves), 25)
        assert 0 < budget < remaining
        remaining += tc.increment - budget + (tc.base if tc.moves and (move + 1) % tc.moves == 0 else 0)


@pytest.mark.parametrize("game", ["reversi", "chess"])
def test_a_collection_in_the_middle_of_a_move_has_few_objects_to_walk(game):
    code = f"import gc, arena; arena.AlphaBeta().prepare(arena.get_game({game!r})); print(len(gc.get_objects()))"
    walked = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert int(walked) < 20_000  # Numba alone has over 100,000


def test_importing_arena_loads_nothing_heavy():
    code = "import sys; from arena import *; get_game('reversi'), get_game('chess'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "arena" in loaded
    assert not {"numpy", "numba", "PySide6"} & set(loaded)
