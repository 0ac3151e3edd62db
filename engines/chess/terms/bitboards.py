"""What a user's term sees of a position. The board is turned for Black, so that the mover's pawns always go up."""

from collections.abc import Sequence

import chess

from engines.chess.rules import ChessPosition
from engines.evaluation.terms import Bitboards


def _read(position: ChessPosition) -> tuple[int, ...]:
    board = position.shared_board
    sides = board.occupied_co[board.turn], board.occupied_co[not board.turn]
    pieces = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    boards = (*sides, *pieces, board.clean_castling_rights())
    return boards if board.turn == chess.WHITE else tuple(map(chess.flip_vertical, boards))


def _text(boards: Sequence[int]) -> str:
    board = chess.Board(None, chess960=True)
    for kind, squares in enumerate(boards[2:8], chess.PAWN):
        for square in chess.scan_forward(squares):
            board.set_piece_at(square, chess.Piece(kind, bool(boards[0] >> square & 1)))
    board.castling_rights = boards[8]
    return board.fen()


BITBOARDS = Bitboards(
    ("mover", "opponent", "pawns", "knights", "bishops", "rooks", "queens", "kings", "castling_rooks"),
    _read,
    _text,
    lambda position: bool(position.shared_board.turn == chess.BLACK),
)
