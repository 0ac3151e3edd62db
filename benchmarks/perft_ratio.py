"""Compiled Reversi perft beside a peer in Python, interleaved in one process.

python benchmarks/perft_ratio.py PEER.py   where the peer defines perft(mover, opponent, depth) and START
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from arena import get_game

DEPTH = 11


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


if __name__ == "__main__":
    path = Path(sys.argv[1])
    sys.path.insert(0, str(path.parent))
    sys.dont_write_bytecode = True
    peer, game = __import__(path.stem), get_game("reversi")
    game.load_kernels()
    runs = [
        (cpu_seconds(lambda: game.perft(game.start(), DEPTH)), cpu_seconds(lambda: peer.perft(*peer.START, DEPTH)))
        for _ in range(7)
    ]
    ours, theirs = map(min, zip(*runs, strict=True))
    print(f"perft {DEPTH}: ours {ours:.3f} s, the peer's {theirs:.3f} s, ratio {ours / theirs:.2f}")
