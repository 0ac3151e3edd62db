"""The kernel's rules against python-chess. `test_perft.py` holds them to the published counts."""

from itertools import pairwise

import chess
import pytest
from hypothesis import given, settings

from arena import AlphaBeta, InputError
from engines.chess.rules import PIECE_WORTH
from engines.evaluation.weights import load_evaluation
from tests.engines.chess.searchers import CHESS, random_games, searcher_for, think

MATERIAL = load_evaluation(CHESS, "material")


def reference_leaves(board, depth):
    if depth == 1:
        return board.legal_moves.count()
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += reference_leaves(board, depth - 1)
        board.pop()
    return leaves


@settings(max_examples=2 * settings().max_examples)
@given(random_games())
def test_the_legal_moves_are_those_of_python_chess(game):
    searcher = searcher_for(MATERIAL)
    for position in game:
        searcher.take_up(position)
        assert sorted(searcher.legal_moves()) == sorted(move.uci() for move in position.board.legal_moves), position
    for position in game[::12]:
        searcher.take_up(position)
        assert searcher.count_leaves(2) == reference_leaves(position.board, 2), position


@given(random_games(150))
def test_a_made_move_gives_the_position_that_python_chess_gives(game):
    searcher = searcher_for(load_evaluation(CHESS, "classic"))
    from engines.chess.kernel.board import make_move

    fields = ["key", "pawn_key", "placement", "castling_rooks", "side", "en_passant", "clock", "checkers"]

    def contents(node):
        return [*(getattr(node, field) for field in fields), *node.pieces, *node.sides, *node.kinds]

    for before, after in pairwise(game):
        searcher.take_up(before)
        make_move(searcher.state, searcher.root, searcher.legal_moves()[after.last_move])
        searcher.take_up(after)
        assert contents(searcher.nodes[1]) == contents(searcher.root), (before, after.last_move)


def exact_value(position, depth=1):
    return think(AlphaBeta("material", selective=False), position, depth=depth).score


@pytest.mark.parametrize(
    "fen",
    [
        "8/8/8/3k4/8/8/r7/KN6 w",
        "8/8/8/3k4/8/8/r7/KB6 w",
        "2b5/8/8/3k4/8/8/r7/KB6 w",
        "1b6/8/8/3k4/8/8/r7/KB6 w",
        "8/8/8/3k4/8/8/r7/KNN5 w",
        "1n6/8/8/3k4/8/8/r7/KN6 w",
        "8/8/8/7k/8/8/r7/KB1B4 w",
    ],
)
def test_insufficient_material_is_judged_as_python_chess_does(fen):
    board = chess.Board(fen)
    board.push_uci("a1a2")
    searcher = searcher_for(load_evaluation(CHESS, "classic"))
    searcher.take_up(CHESS.start(board.fen()))
    from engines.chess.kernel.board import is_drawn

    assert is_drawn(searcher.state, searcher.root) == board.is_insufficient_material()


@given(random_games(400))
def test_draws_by_rule_are_the_referee_s(game):
    searcher = searcher_for(MATERIAL)
    from engines.chess.kernel.board import is_drawn

    for position in game[-20:]:
        searcher.take_up(position)
        reason = position.outcome() and position.outcome().reason
        if reason != "stalemate":
            assert is_drawn(searcher.state, searcher.root) == (reason not in (None, "checkmate")), position


def exchange_value(board, move):
    """What a move wins if each side may go on taking on its square with its cheapest piece, pinned or not."""
    won = 100 * PIECE_WORTH[board.piece_type_at(move.to_square) or 0]
    if board.piece_type_at(move.to_square) == chess.KING:
        return 10_000
    after = board.copy(stack=False)
    after.set_piece_at(move.to_square, after.remove_piece_at(move.from_square))
    after.turn = not board.turn
    taker = min(after.attackers(after.turn, move.to_square), key=after.piece_type_at, default=None)
    return won if taker is None else won - max(0, exchange_value(after, chess.Move(taker, move.to_square)))


@settings(max_examples=20)
@given(random_games(60))
def test_static_exchange_evaluation(game):
    searcher = searcher_for(MATERIAL)
    from engines.chess.kernel.exchange import wins_at_least

    for position in game[::3]:
        searcher.take_up(position)
        for name, code in searcher.legal_moves().items():
            if code >> 12 == 0:
                value = exchange_value(position.board, chess.Move.from_uci(name))
                assert wins_at_least(searcher.state, searcher.root, code, value), (position, name)
                assert not wins_at_least(searcher.state, searcher.root, code, value + 1), (position, name)


@pytest.mark.parametrize("selective", [True, False])
def test_the_loser_takes_a_third_repetition_but_cannot_claim_a_second(selective):
    start, shuffle = "6k1/8/8/q7/8/8/8/6NK b - - 0 1", ["g8h8", "g1f3", "h8g8", "f3g1"]
    twice = think(AlphaBeta("material", selective=selective), CHESS.replay(start, shuffle[:-1]), depth=1)
    thrice = think(AlphaBeta("material", selective=selective), CHESS.replay(start, (shuffle * 2)[:-1]), depth=1)
    assert twice.score.value < -5
    assert (thrice.score.value, thrice.pv[0]) == (0, "f3g1")


def test_the_hundredth_quiet_ply_draws_unless_it_mates():
    assert exact_value("7k/8/8/8/8/8/8/KR6 w - - 98 90").value == 5
    assert exact_value("7k/8/8/8/8/8/8/KR6 w - - 99 90").value == 0
    assert exact_value("7k/8/6K1/8/8/8/8/1R6 w - - 99 90").plies == 1


def test_perft_refuses_a_depth_beyond_its_stack():
    with pytest.raises(InputError, match="depth must be from 0 to"):
        CHESS.perft(CHESS.start(), 500)
