"""How many positions of an EPD suite AlphaBeta solves, each with an empty table.

python benchmarks/chess_tactics.py wacnew.epd --seconds 1
"""

import argparse
import sys

from arena.cli.app import run_command
from players.specs.words import join_spec


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", help="an EPD file whose `bm` operations are the answers")
    parser.add_argument("--seconds", default="1", help="for each position")
    parser.add_argument("--eval", default="network")
    parser.add_argument("--threads", default="1")
    given = parser.parse_args()
    player = join_spec("alphabeta", {"eval": given.eval, "threads": given.threads, "move-time": given.seconds})
    return run_command(["suite", given.suite, "--game", "chess", "--player", player, "--jobs", "1"])


if __name__ == "__main__":
    sys.exit(main())
