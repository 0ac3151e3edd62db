"""Ways into the compiled chess search, and random games that reach its rare cases."""

import chess
from hypothesis import strategies as st

from arena import Context, Limits, get_game
from tests.positions import random_line

CHESS = get_game("chess")
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
_RICH_STARTS = (
    None,
    KIWIPETE,
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
    "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - - 0 1",
    "2b1k3/pp3p2/8/8/8/8/PPP2P2/2B1K3 w - - 0 1",
    "4k3/8/8/8/8/8/8/1NB1KB2 w - - 0 1",
    "1n2k1n1/8/8/8/8/8/7P/R3K3 w Q - 0 1",
)


def _chess960_start(number):
    """With only kings, rooks and pawns left, so that random play castles."""
    board = chess.Board.from_chess960_pos(number)
    for square in chess.scan_forward(board.knights | board.bishops | board.queens):
        if square % 5:
            board.remove_piece_at(square)
    return board.shredder_fen()


def random_games(plies=120):
    starts = st.sampled_from(_RICH_STARTS) | st.integers(0, 959).map(_chess960_start)
    return st.builds(random_line, st.just(CHESS), st.integers(0, 10**6), st.just(plies), starts)


def searcher_for(evaluation, *, selective=False):
    CHESS.load_kernels()
    from engines.chess.kernel.searcher import ChessSearcher, allocate_table

    searcher = ChessSearcher()
    searcher.equip(evaluation, allocate_table(1), selective=selective)
    return searcher


def think(player, position, **limits):
    """The last report of a search."""
    context = Context(Limits(**limits), analysing=True)
    move = player.choose(CHESS.start(position) if isinstance(position, str) else position, context)
    assert context.reports[-1].pv[0] == move
    return context.reports[-1]
