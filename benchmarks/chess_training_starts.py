"""Prints starts for self-play: a built-in opening, then a few random moves, so that a fit sees uneven games too.

python benchmarks/chess_training_starts.py 4000 > starts.epd
"""

import argparse
import random

from arena import get_game
from arena.tournament.openings import load_openings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    game, rng = get_game("chess"), random.Random(arguments.seed)
    openings = load_openings(game, "builtin")
    starts: dict[str, None] = {}
    while len(starts) < arguments.count:
        position = game.replay(*rng.choice(openings))
        for _ in range(rng.randint(2, 4)):
            if moves := position.legal_moves():
                position = position.play(rng.choice(moves))
        if not position.outcome():
            starts[str(position)] = None
    print(*starts, sep="\n")


if __name__ == "__main__":
    main()
