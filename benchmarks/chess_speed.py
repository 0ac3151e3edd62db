"""Perft and search speed beside Stockfish, on one thread, taking turns so that both meet the same machine.

python benchmarks/chess_speed.py /usr/games/stockfish
"""

import argparse
import statistics
import subprocess
import time

import chess

from arena import AlphaBeta, Context, Limits, get_game

CHESS = get_game("chess")
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PERFTS = {"start": (chess.STARTING_FEN, 6), "Kiwipete": (KIWIPETE, 5)}
SEARCHES = {
    "start": chess.STARTING_FEN,
    "Kiwipete": KIWIPETE,
    "middlegame": str(CHESS.start("d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 Be7 e3 c6 Bd3 Nbd7 Qc2 O-O Nge2 Re8 O-O Nf8")),
    "rook ending": "8/5pk1/r5p1/P6p/7P/6P1/5PK1/R7 w - - 0 1",
}


class Stockfish:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin
        assert process.stdout
        self._commands, self._replies = process.stdin, process.stdout

    def ask(self, commands: str, last_word: str) -> tuple[list[str], float]:
        """The reply, up to the line that begins with `last_word`, and the seconds that it took."""
        began, lines = time.perf_counter(), []
        print(commands, file=self._commands, flush=True)
        for line in self._replies:
            lines.append(line)
            if line.startswith(last_word):
                return lines, time.perf_counter() - began
        raise SystemExit("Stockfish ended without an answer")

    def perft(self, fen: str, depth: int) -> tuple[int, float]:
        self.ask(f"position fen {fen}\nisready", "readyok")
        lines, seconds = self.ask(f"go perft {depth}", "Nodes searched")
        return int(lines[-1].split()[-1]), seconds

    def search_speed(self, fen: str, seconds: float) -> float:
        self.ask(f"ucinewgame\nposition fen {fen}\nisready", "readyok")
        lines, _ = self.ask(f"go movetime {seconds * 1000:.0f}", "bestmove")
        words = [line for line in lines if " nps " in line][-1].split()
        return float(words[words.index("nps") + 1])


def perft_speeds(peer: Stockfish, fen: str, depth: int) -> tuple[float, float]:
    position, began = CHESS.start(fen), time.perf_counter()
    leaves = CHESS.perft(position, depth)
    seconds = time.perf_counter() - began
    peer_leaves, peer_seconds = peer.perft(fen, depth)
    if leaves != peer_leaves:
        raise SystemExit(f"{leaves} leaves, but Stockfish counts {peer_leaves}: {fen}")
    return leaves / seconds, leaves / peer_seconds


def search_speeds(peer: Stockfish, fen: str, seconds: float) -> tuple[float, float]:
    player = AlphaBeta()
    player.prepare(CHESS)
    context = Context(Limits(move_time=seconds))
    player.choose(CHESS.start(fen), context)
    return context.reports[-1].speed, peer.search_speed(fen, seconds)


def report(work: str, rounds: list[tuple[float, float]]) -> None:
    ours, theirs = (statistics.median(speeds) for speeds in zip(*rounds, strict=True))
    # The machine's speed drifts, so each round is compared with the peer's that followed it.
    ratios = sorted(our / their for our, their in rounds)
    print(
        f"{work:22} Arena {ours / 1e6:7.2f}   Stockfish {theirs / 1e6:7.2f} M nodes/s   "
        f"{statistics.median(ratios):.2f}× ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stockfish", help="the program's path")
    parser.add_argument("--rounds", type=int, default=5, help="each figure is the median of this many")
    parser.add_argument("--seconds", type=float, default=1.0, help="for each search")
    arguments = parser.parse_args()
    CHESS.load_kernels()
    rounds = range(arguments.rounds)
    with subprocess.Popen([arguments.stockfish], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        peer = Stockfish(process)
        for name, (fen, depth) in PERFTS.items():
            report(f"perft {depth}, {name}", [perft_speeds(peer, fen, depth) for _ in rounds])
        for name, fen in SEARCHES.items():
            report(f"search, {name}", [search_speeds(peer, fen, arguments.seconds) for _ in rounds])


if __name__ == "__main__":
    main()
