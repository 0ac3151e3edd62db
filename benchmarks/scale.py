"""Whether a game costs the same in a large event as in a small one.

python benchmarks/scale.py HOME   plays 100 random players for 9,900 games and for 108,900, and leaves both in HOME
"""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil

if __name__ == "__main__":
    os.environ["ARENA_HOME"] = sys.argv[1]
    for pairs in (1, 11):
        command = [sys.executable, "-m", "arena", "run", "--game", "reversi", "--depth", "1", "--jobs", "2", "--json"]
        command += ["--pairs", str(pairs), *["--player", "random"] * 100]
        games, began, peak, cpu = 9900 * pairs, time.perf_counter(), 0, 0.0
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            coordinator = psutil.Process(process.pid)
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak, cpu = max(peak, coordinator.memory_info().rss), sum(coordinator.cpu_times()[:2])
                time.sleep(0.1)
        assert process.returncode == 0
        print(
            f"{games:,} games: {1000 * (time.perf_counter() - began) / games:.2f} ms a game, of which "
            f"the coordinator's CPU {1000 * cpu / games:.2f} ms; its peak memory {peak / 2**20:.0f} MB"
        )
