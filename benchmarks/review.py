"""Times `arena review` of 60-move games, from launch to exit. The target is under 15 s.

python benchmarks/review.py [--games 3] [--game chess] [--effort normal]

The games are played first, from fixed seeds, by a shallow search with some random moves: 120 plies in chess, and a
full board in Reversi. Their many mistakes use up every second look, so these are slow reviews.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from arena import Context, Limits, get_game
from engines.game import Game
from engines.position import PASS
from engines.records.annotated import AnnotatedGame
from players.alphabeta import AlphaBeta

LENGTHS = {"chess": 120, "reversi": 60}


def played_game(game: Game, seed: int) -> AnnotatedGame:
    rng, player = random.Random(seed), AlphaBeta()
    while True:
        position, moves = game.start(), 0
        while moves < LENGTHS[game.name] and not position.outcome():
            if position.must_pass():
                position = position.play(PASS)
                continue
            is_random = moves < 4 or rng.random() < 0.03
            move = (
                rng.choice(position.legal_moves()) if is_random else player.choose(position, Context(Limits(depth=3)))
            )
            position, moves = position.play(move), moves + 1
        if moves == LENGTHS[game.name]:
            return AnnotatedGame.of_position(position)


def time_review(game: AnnotatedGame, effort: str) -> tuple[float, float, int]:
    """Seconds by the clock, CPU seconds, and marked moves."""
    with tempfile.TemporaryDirectory() as home:
        path = Path(home, "game.txt")
        path.write_text(game.game.files.write(game), encoding="utf-8")
        command = [sys.executable, "-m", "arena", "review", str(path), "--effort", effort, "--json"]
        began, used = time.perf_counter(), sum(os.times()[2:4])
        done = subprocess.run(command, check=True, capture_output=True, env={**os.environ, "ARENA_HOME": home})
        seconds, cpu_seconds = time.perf_counter() - began, sum(os.times()[2:4]) - used
    moves = json.loads(done.stdout)["moves"]
    assert len(moves) == len(game.moves)
    return seconds, cpu_seconds, sum(move["mark"] is not None for move in moves)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=3)
    parser.add_argument("--game", choices=LENGTHS)
    parser.add_argument("--effort", default="normal")
    arguments = parser.parse_args()
    for name in [arguments.game] if arguments.game else LENGTHS:
        times = []
        for seed in range(arguments.games):
            game = played_game(get_game(name), seed)
            seconds, cpu_seconds, marks = time_review(game, arguments.effort)
            times.append(seconds)
            print(
                f"{name}, {len(game.moves)} plies, {marks} marks: {seconds:.1f} s, {cpu_seconds:.1f} s of CPU",
                flush=True,
            )
        print(f"{name}: median {statistics.median(times):.1f} s, at worst {max(times):.1f} s")


if __name__ == "__main__":
    main()
