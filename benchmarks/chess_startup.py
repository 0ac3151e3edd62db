"""The time and memory that a new process needs for its first chess move, with an empty kernel cache and a full one.

python benchmarks/chess_startup.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

FIRST_MOVE = """
from arena import AlphaBeta, Context, Limits, get_game
player, start = AlphaBeta(), get_game("chess").start()
player.choose(start, Context(Limits(depth=1)))
print(flush=True)

player.choose(start, Context(Limits(move_time=0.5)))
import psutil
print(psutil.Process().memory_info().rss)
"""


def measure(cache: str) -> tuple[float, float]:
    """Seconds from launch to the first move, and megabytes resident after a longer search."""
    environment, began = {**os.environ, "ARENA_KERNEL_CACHE": cache}, time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", FIRST_MOVE], env=environment, stdout=subprocess.PIPE) as process:
        assert process.stdout
        process.stdout.readline()
        return time.perf_counter() - began, int(process.stdout.readline()) / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        print("cold:           {:5.2f} s, {:.0f} MB".format(*measure(cache)))
        runs = [measure(cache) for _ in range(5)]
        print("from the cache: {:5.2f} s, {:.0f} MB".format(*map(statistics.median, zip(*runs, strict=True))))


if __name__ == "__main__":
    main()
