"""Whether AlphaBeta, without tables, mates a bare king that a UCI engine defends.

python benchmarks/chess_endings.py /usr/games/stockfish
"""

import argparse
import random
from collections.abc import Iterator

import chess
import chess.engine

from arena import AlphaBeta, Context, Limits, Position, Side, get_game

CHESS = get_game("chess")
LONGEST = {"Q": "8/8/8/5k2/8/8/1Q6/K7 w - - 0 1", "R": "8/8/8/8/8/2k5/1R6/K7 w - - 0 1"}
"""Mates in 10 and in 16, the longest there are."""


def starts(pieces: str, rng: random.Random) -> Iterator[str]:
    """White is to move, with no piece beside the black king."""
    if pieces in LONGEST:
        yield LONGEST[pieces]
    while True:
        board, squares = chess.Board(None), rng.sample(chess.SQUARES, 2 + len(pieces))
        for square, symbol in zip(squares, f"kK{pieces}", strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if board.is_valid() and not board.attacks_mask(squares[0]) & board.occupied:
            yield board.fen()


def play_out(fen: str, defender: chess.engine.SimpleEngine, seconds: float) -> Position:
    player, position, board = AlphaBeta(), CHESS.start(fen), chess.Board(fen)
    player.prepare(CHESS)
    while not position.outcome():
        if position.turn is Side.FIRST:
            move = player.choose(position, Context(Limits(move_time=seconds)))
        else:
            move = str(defender.play(board, chess.engine.Limit(time=seconds)).move)
        position = position.play(move)
        board.push_uci(move)
    return position


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("defender", help="the path of a UCI engine")
    parser.add_argument("--pieces", nargs="+", default=["Q", "R"], help="beside White's king, such as Q R BN")
    parser.add_argument("--games", type=int, default=20, help="of each ending")
    parser.add_argument("--seconds", type=float, default=0.1, help="for each move")
    arguments = parser.parse_args()
    with chess.engine.SimpleEngine.popen_uci(arguments.defender) as defender:
        for pieces in arguments.pieces:
            lengths = []
            for _, fen in zip(range(arguments.games), starts(pieces, random.Random(1)), strict=False):
                end = play_out(fen, defender, arguments.seconds)
                outcome = end.outcome()
                assert outcome
                if outcome.winner is Side.FIRST:
                    lengths.append(end.move_number())
                else:
                    print(f"{outcome.reason} from {fen}")
            longest = max(lengths, default=0)
            print(f"K{pieces}K: {len(lengths)} mates in {arguments.games} games, the longest in {longest} moves")


if __name__ == "__main__":
    main()
