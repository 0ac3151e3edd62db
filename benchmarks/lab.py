"""The Lab's speed.

python benchmarks/lab.py pan       frames while over 50,000 nodes are dragged, at each zoom. It needs a display.
python benchmarks/lab.py tracing   the Python searches with tracing off and on, and their calls into the Lab
python benchmarks/lab.py solve     the generic prover
"""

import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from typing import Any

from arena import AlphaBeta, Context, Limits, MinMax, get_game

FRAMES = 200
PIXELS_A_FRAME = 23


def pan(window: Any) -> None:
    from window import run_until

    window.resize(1280, 720)
    window.show_page("Lab")
    tab = window.page("Lab").show_tab("Search tree")
    for name, evaluation, algorithm, depth in (("reversi", "discs", 0, 7), ("chess", "material", 1, 4)):
        tab.open(get_game(name).start("e4 e5" if name == "chess" else None))
        tab.evaluations.setCurrentText(evaluation)
        tab.algorithms.choose(algorithm)
        tab.plies.setValue(depth)
        stall = max(run_until(lambda: tab.is_settled))
        canvas = tab.explorer.canvas
        canvas.tree_layout.unfold_all()
        print(
            f"{name}: {len(canvas.tree_layout.tree.nodes):,} nodes; longest pause while loading {1000 * stall:.0f} ms"
        )
        canvas.fit()
        for scale in (canvas.camera.scale, 0.1, 0.5, 2, 6, 20, 45, 120):
            canvas.zoom(scale / canvas.camera.scale)
            wall, processor = zip(*(drag(canvas, frame) for frame in range(FRAMES)), strict=True)
            print(
                f"  {scale:7.2f} px a leaf: median frame {statistics.median(wall):.1f} ms, longest {max(wall):.1f} ms;"
                f" CPU {statistics.median(processor):.1f} and {max(processor):.1f} ms"
            )


def drag(canvas: Any, frame: int) -> tuple[float, float]:
    began = time.perf_counter(), time.thread_time()
    canvas.pan(PIXELS_A_FRAME * (-1 if frame < FRAMES / 2 else 1), 0)
    canvas.repaint()
    return 1000 * (time.perf_counter() - began[0]), 1000 * (time.thread_time() - began[1])


def tracing() -> None:
    from arena.lab.trees.tasks import trace_search
    from arena.lab.trees.visits import Algorithm, Method
    from engines.evaluation.weights import load_evaluation

    start = get_game("reversi").start()
    evaluation = load_evaluation(start.game, "discs")
    for method, depth, player in (
        (Method(Algorithm.MINMAX), 6, lambda: MinMax(evaluation)),
        (
            Method(Algorithm.ALPHA_BETA, True, True, True),
            9,
            lambda: AlphaBeta(evaluation, backend="python", selective=False),
        ),
    ):
        off, on, limits = [], [], Limits(depth=depth)
        for _ in range(5):
            began, context = time.process_time(), Context(limits)
            player().choose(start, context)
            between = time.process_time()
            trace_search(start, evaluation.value, method, limits)
            off.append(between - began)
            on.append(time.process_time() - between)
        nodes, calls = context.reports[-1].nodes, calls_by_module(player(), start, limits)
        into_the_lab = sum(count for name, count in calls.items() if name.startswith("arena"))
        print(
            f"{method.algorithm}, {nodes:,} nodes: {1e6 * min(off) / nodes:.1f} µs a node with tracing off,"
            f" {1e6 * min(on) / nodes:.1f} µs on. Off, {into_the_lab}"
            f" of its {calls.total():,} calls go into the Lab."
        )


def calls_by_module(player: Any, position: Any, limits: Limits) -> Counter[str]:
    calls: Counter[str] = Counter()
    sys.setprofile(lambda frame, event, _: event == "call" and calls.update([frame.f_globals.get("__name__", "")]))
    player.choose(position, Context(limits))
    sys.setprofile(None)
    return calls


def solve() -> None:
    import psutil

    from arena.lab.solving.prover import Prover
    from engines.retrograde.prober import TableProber
    from engines.search.backend import Allowance

    for name, text in (
        ("chess", "8/8/k7/p1p1p1p1/P1P1P1P1/8/8/K7 w - - 0 1"),
        ("chess", "8/7k/8/8/4K3/8/8/6R1 w - - 0 1"),
        ("reversi", "--X-X---OXOOOOOOXXXOXXOXXXXOOXOXX-XXXXOXXOXXOOOXXXOX-OXXXX--O-X- X"),
        ("morris", ""),
    ):
        position = get_game(name).start(text)
        prover, began = Prover(position, TableProber(position.game)), time.process_time()
        prover.work(Allowance(nodes=3_000_000))
        verdict = prover.found.verdict(position) if prover.found else "not proven"
        effort = f"{prover.nodes:,} nodes in {time.process_time() - began:.1f} s"
        print(f"{name} {text}: {verdict}, {effort}, {psutil.Process().memory_info().rss / 2**20:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ARENA_HOME"] = home
        if sys.argv[1] == "pan":
            from window import with_window

            with_window(pan)
        else:
            {"tracing": tracing, "solve": solve}[sys.argv[1]]()
