"""Against python-chess."""

from functools import reduce
from operator import or_

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena import bits

BOARDS = st.sets(st.sampled_from(chess.SQUARES)).map(lambda squares: int(chess.SquareSet(squares)))


@given(BOARDS, BOARDS)
def test_attacks(pieces, others):
    for kind, attacks in (
        (chess.KNIGHT, bits.knight_attacks(pieces)),
        (chess.KING, bits.neighbours(pieces)),
        (chess.BISHOP, bits.bishop_attacks(pieces, pieces | others)),
        (chess.ROOK, bits.rook_attacks(pieces, pieces | others)),
    ):
        board = chess.BaseBoard(None)
        board.set_piece_map(dict.fromkeys(chess.SquareSet(pieces | others), chess.Piece(kind, chess.WHITE)))
        assert attacks == reduce(or_, map(board.attacks_mask, chess.SquareSet(pieces)), 0)


@given(BOARDS)
def test_a_complement_is_a_board_too(board):
    rest = ~chess.SquareSet(board)
    assert (list(bits.squares(~board)), bits.count(~board)) == (list(rest), len(rest))
    assert bits.flip(~board) == chess.flip_vertical(int(rest))
    assert bits.shifted(~board, -1, -1) == chess.shift_down_left(int(rest))


def test_names():
    assert bits.named("A1 h8 d 7") == chess.BB_A1 | chess.BB_H8 | chess.BB_FILE_D | chess.BB_RANK_7
    with pytest.raises(ValueError, match="i9"):
        bits.named("i9")
