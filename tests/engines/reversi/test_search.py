import json
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest

from arena import AlphaBeta, Context, Limits
from engines.search.backend import StopFlag
from tests.engines.reversi.searches import REVERSI, reports, result
from tests.positions import live_position

TIGER = "f5d6c3d3c4f4f6f3e6e7"
SIGNATURE = {"midgame": 33945, "ending": 4624777}
"""A refactoring keeps these node counts. A change of strength or of the weights moves them, and needs a match."""

SIGNATURE_SCRIPT = f"""
import json
from arena import Limits
from tests.engines.reversi.searches import REVERSI, result
from tests.positions import live_position
midgame, ending = result(REVERSI.start("{TIGER}"), Limits(depth=12)), result(live_position(REVERSI, 5, 42))
from engines.reversi.kernel import search, solver
kernels = search.alpha_beta, search.search_root, solver.solve, solver.solve_root
compiled = sum(sum(kernel.stats.cache_misses.values()) for kernel in kernels)
print(json.dumps([{{"midgame": midgame.nodes, "ending": ending.nodes}}, compiled]))
"""


def test_a_second_process_loads_the_kernels_and_searches_the_pinned_number_of_nodes(pytestconfig):
    REVERSI.load_kernels()
    command = [sys.executable, "-c", SIGNATURE_SCRIPT]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == [SIGNATURE, 0]


def test_an_earlier_game_leaves_no_trace():
    first = result(REVERSI.start(TIGER), Limits(depth=10))
    result(REVERSI.start(TIGER), Limits(depth=12))
    again = result(REVERSI.start(TIGER), Limits(depth=10))
    assert (again.nodes, again.score, again.pv) == (first.nodes, first.score, first.pv)


@pytest.mark.parametrize("plies", [10, 40])
@pytest.mark.parametrize("nodes", [50, 3000, 100_000])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_node_limit_is_kept(plies, nodes, threads):
    position = live_position(REVERSI, 3, plies)
    found = result(position, Limits(nodes=nodes), threads=threads)
    assert 0 < found.nodes <= nodes
    assert len(position.line_notation(found.pv)) == len(found.pv)


def test_one_node_still_gives_a_legal_move():
    with closing(AlphaBeta()) as player:
        assert player.choose(REVERSI.start(), Context(Limits(nodes=1))) in REVERSI.start().legal_moves()


@pytest.mark.parametrize("plies", [10, 32])
def test_the_search_ends_at_its_deadline(plies):
    with closing(AlphaBeta()) as player:
        player.prepare(REVERSI)
        began = time.thread_time()  # which a busy machine cannot stretch
        context = Context(Limits(move_time=0.05))
        player.choose(live_position(REVERSI, 3, plies), context)
        assert time.thread_time() - began < 0.05
        assert context.time_left() == 0


def test_a_stop_ends_every_thread():
    stop, before = StopFlag(), threading.active_count()
    with closing(AlphaBeta(threads=3)) as player:
        context = Context(stop=stop, on_report=lambda search: search[-1].depth == 12 and stop.set())
        assert player.choose(REVERSI.start(TIGER), context) in REVERSI.start(TIGER).legal_moves()
    assert context.reports[-1].depth == 12
    assert threading.active_count() <= before


@pytest.mark.parametrize("seed", range(3))
def test_threads_find_the_value_of_one_thread(seed):
    position = live_position(REVERSI, seed, 20)
    alone, together = (result(position, Limits(depth=8), selective=False, threads=count) for count in (1, 3))
    assert together.score == alone.score


def test_probcut_saves_most_nodes_and_beats_a_shallower_search():
    positions = [live_position(REVERSI, seed, 18) for seed in range(6)]
    full, cut = ([result(each, Limits(depth=9), selective=on) for each in positions] for on in (False, True))
    assert sum(info.nodes for info in cut) < sum(info.nodes for info in full) / 3

    def distance(infos):
        return sum(abs(info.score.value - true.score.value) for info, true in zip(infos, full, strict=True))

    assert distance(cut) < distance([result(each, Limits(depth=5), selective=False) for each in positions])


def test_every_legal_move_gets_a_line_at_every_depth():
    position = REVERSI.start(TIGER)
    for info in reports(position, Limits(depth=7), lines=64):
        lines = [info, *info.alternatives]
        assert sorted(line.pv[0] for line in lines) == sorted(position.legal_moves())
        assert [line.score.value for line in lines] == sorted((line.score.value for line in lines), reverse=True)
        assert all(len(position.line_notation(line.pv)) == info.depth for line in lines)
