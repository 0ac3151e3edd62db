"""Each level against the one below it, and level 1 against Random, from the built-in openings with both colours.

python benchmarks/levels.py GAME [--pairs 20] [--top-nodes N] [--levels 1 2 ...]

Level 10 uses whatever time it is given. Here it gets `--top-nodes`, so that every match repeats exactly.
"""

import argparse
import math
import tempfile
from pathlib import Path

from arena import run_tournament
from players.search.handicap import NAMES, level_name

TOP_NODES = {"chess": 100_000, "reversi": 500_000}


def chance_of_so_many_wins(wins: int, losses: int) -> float:
    """The sign test: how often an equal player would do as well."""
    games = wins + losses
    return sum(math.comb(games, count) for count in range(wins, games + 1)) / 2**games


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("game")
    parser.add_argument("--pairs", type=int, default=20)
    parser.add_argument("--top-nodes", type=int)
    parser.add_argument("--levels", type=int, nargs="+", default=range(1, len(NAMES) + 1))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    nodes = options.top_nodes or TOP_NODES.get(options.game, 60_000)
    print("| Level | Won, drawn, lost against the one below | Score | Elo | p |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for number in options.levels:
            below = f"level number={number - 1}" if number > 1 else "random"
            standings = run_tournament(
                options.game,
                [f"level number={number}", below],
                db=Path(folder, "levels.db"),
                pairs=options.pairs,
                nodes=nodes,
                seed=options.seed,
                jobs=1,
            )
            row = next(each for each in standings.players if each.name == level_name(number))
            score = row.points / row.games
            elo = f"{400 * math.log10(score / (1 - score)):+.0f}" if 0 < score < 1 else "–"
            chance = chance_of_so_many_wins(row.wins, row.losses)
            results = f"{row.wins}, {row.draws}, {row.losses}"
            print(f"| {row.name} | {results} | {score:.0%} | {elo} | {chance:.1g} |", flush=True)


if __name__ == "__main__":
    main()
