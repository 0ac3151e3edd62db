"""How many positions of an EPD suite AlphaBeta solves, each with an empty table.

python benchmarks/chess_tactics.py wacnew.epd --seconds 1
"""

import argparse
from contextlib import closing
from pathlib import Path

import chess

from arena import AlphaBeta, Context, Limits, get_game

CHESS = get_game("chess")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, help="an EPD file whose `bm` operations are the answers")
    parser.add_argument("--seconds", type=float, default=1.0, help="for each position")
    parser.add_argument("--eval", default="classic")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    problems = [chess.Board.from_epd(line) for line in arguments.suite.read_text().splitlines() if line.strip()]
    solved = 0
    for board, operations in problems:
        answers = operations["bm"]
        assert isinstance(answers, list)
        with closing(AlphaBeta(arguments.eval, threads=arguments.threads)) as player:
            player.prepare(CHESS)
            played = player.choose(CHESS.start(board.fen()), Context(Limits(move_time=arguments.seconds)))
        if (move := board.parse_uci(played)) in answers:
            solved += 1
        else:
            print(f"{operations.get('id', board.fen())}: {board.san(move)}, not {' or '.join(map(board.san, answers))}")
    print(f"solved {solved} of {len(problems)} at {arguments.seconds:g} s a position")


if __name__ == "__main__":
    main()
