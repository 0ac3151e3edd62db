import random
from collections import Counter

import chess
import pytest

from arena import Context, Limits, get_game
from arena.review.model import Effort, JudgedMove, Mark, Verdict
from arena.review.notes import explanation, reason_text
from arena.review.reviewer import review_game
from engines.position import PASS
from engines.records.annotated import AnnotatedGame
from engines.score import Score
from players.level import Level
from players.search.handicap import Handicap
from tests.arena.review.claims import check_chess, check_reversi, played
from tests.arena.review.games import LOST_QUEEN, game_of

CHESS = get_game("chess")
OPEN_GAME = "e4 e5 Nf3 Nc6 Bb5 a6"


def line_of(position, text):
    moves = []
    for word in text.split():
        moves.append(position.parse_move(word))
        position = position.play(moves[-1])
    return moves


@pytest.mark.parametrize(
    ("start", "worse", "best", "reason"),
    [
        ("e4 Nf6 e5", "a6 exf6 gxf6 d4", "Nd5 d4", "leaves the knight on f6 to be taken"),
        ("e4 e5 Qh5 Nc6", "Qxe5+ Nxe5 d4", "Bc4 g6", "loses the queen on e5 for a pawn"),
        ("e4 e5 Nf3 Qh4", "d3 Qe7 Be2", "Nxh4 d6 d4", "misses Nxh4, which wins the queen on h4"),
        (OPEN_GAME, "Bxc6 dxc6 O-O", "Ba4 Nf6", ""),  # an even trade
        (OPEN_GAME + " Bxc6 dxc6", "Nxe5 Qd4 Nf3 Qxe4+ Qe2 Qxe2+ Kxe2 Nf6", "O-O f6", ""),
        ("e4 d5", "exd5 Qxd5", "Nc3 dxe4", ""),
        (OPEN_GAME, "O-O Nf6 d3", "Bxc6", ""),  # the line ends before the recapture
        (
            "r3k3/7p/8/3N4/8/8/7P/4K3 b - - 0 1",
            "h6 Nc7+ Kd7 Nxa8 Kc6",
            "Kd7 Kd2",
            "allows a fork: Nc7+ attacks the king and the rook on a8",
        ),
        (
            "r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1",
            "h3 Kd7",
            "Nc7+ Kd7 Nxa8 Kc6",
            "misses a fork: Nc7+ attacks the king and the rook on a8",
        ),
        (
            "4k3/7p/3p4/4n3/8/8/5P1P/4R1K1 w - - 0 1",
            "h3 Kf7",
            "f4 Kd7 fxe5 dxe5 Rxe5 Kd6",
            "misses a pin: f4 attacks the knight on e5, which is pinned to the king",
        ),
        (
            "4k3/1p6/2n5/1B2p3/8/5N2/8/4K3 w - - 0 1",
            "Kd2 e4 Ne1 Kf7",
            "Nxe5 Ke7 Nf3",
            "misses Nxe5, which wins the pawn on e5, as the knight on c6 is pinned",
        ),
        (
            "4q3/7p/8/4k3/8/8/7P/R5K1 b - - 0 1",
            "h6 Re1+ Kf6 Rxe8 Kf7",
            "Kf6 h3",
            "allows a skewer: Re1+ attacks the king, with the queen on e8 behind it",
        ),
        (
            "3q2k1/7p/8/8/8/3B4/7P/3R2K1 w - - 0 1",
            "h3 Qe7",
            "Bc4+ Kg7 Rxd8 Kf6",
            "misses a discovered attack: Bc4+ uncovers the rook on d1 against the queen on d8",
        ),
        ("8/P6k/8/8/8/8/r7/4K3 b - - 0 1", "Rb2 a8=Q Kg6", "Rxa7 Ke2", "lets a pawn promote after a8=Q"),
        ("7k/8/5K2/8/8/8/8/6Q1 w - - 0 1", "Qg6", "Qg7#", "draws at once by stalemate"),
    ],
)
def test_chess_reasons(start, worse, best, reason):
    position = CHESS.start(start)
    lines = line_of(position, worse), line_of(position, best)
    assert CHESS.review_scale.reason(position, *lines, 2.0) == reason
    if reason:
        check_chess(position.board, f"{worse.split()[0]} {reason}.", *lines)


def test_a_lost_pawn_does_not_explain_a_collapse():
    position = CHESS.start("e4 e5 Nf3")
    lines = line_of(position, "a6 Nxe5 d6 Nf3 Nf6"), line_of(position, "Nc6 Bb5")
    assert CHESS.review_scale.reason(position, *lines, 1.0) == "leaves the pawn on e5 to be taken"
    assert CHESS.review_scale.reason(position, *lines, 9.0) == ""


def test_a_corner_is_a_reason_except_where_the_fewest_discs_win():
    board = "-" * 18 + "X" + "-" * 8 + "OX" + "-" * 6 + "XO" + "-" * 27 + " O"
    board = board[:45] + "X" + board[46:]  # after b2, White's diagonal lies between a1 and Black's f6
    for name, reason in (("reversi", "gives up the a1 corner"), ("anti-reversi", "")):
        game = get_game(name)
        assert game.review_scale.reason(game.start(board), ["b2", "a1"], ["f4", "f5"], 9) == reason


@pytest.mark.parametrize(("name", "reason"), [("chess", "mate in 2."), ("morris", "a forced win in 2.")])
def test_only_chess_calls_a_forced_win_a_mate(name, reason):
    start = get_game(name).start()
    move, level, lost = start.legal_moves()[0], Verdict(Score(0.0)), Verdict(Score.mate(4, winning=False))
    judged = JudgedMove(0, move, start.turn, "opening", False, level, lost, 50, Mark.BLUNDER)
    assert reason_text(start, judged) == f"{start.notation(move)} allows {reason}"


def test_a_review_names_the_lost_queen(analyst):
    game = game_of("chess", LOST_QUEEN)
    judged = review_game(game, analyst("chess"), Effort.QUICK).judged[3]
    assert explanation(game.root.line()[2].position, judged) == "Qh4 leaves the queen on h4 to be taken."


def weak_game(game, seed):
    rng, player, position = random.Random(seed), Level(Handicap(depth=2, lines=5, blur=0.12, haste=0.12)), game.start()
    for _ in range(70):
        if not position.outcome():
            move = PASS if position.must_pass() else player.choose(position, Context(Limits(depth=2), rng))
            position = position.play(move)
    return AnnotatedGame.of_position(position)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "games", "kinds"),
    [("chess", 10, {"capture", "combination"}), ("reversi", 4, {"corner", "own moves", "square"})],
)
def test_every_sentence_of_real_reviews_is_true_of_the_board(analyst, name, games, kinds):
    judge, claims = analyst(name, "alphabeta depth=6"), Counter()
    for seed in range(games):
        game = weak_game(get_game(name), seed)
        for node, judged in zip(game.root.line(), review_game(game, judge, Effort.QUICK).judged, strict=True):
            before, lines = node.parent.position, (judged.played.line, judged.best.line)
            if sentence := reason_text(before, judged):
                if name == "chess":
                    claims[
                        check_chess(played(chess.Board(), " ".join(game.moves[: judged.ply])), sentence, *lines)
                    ] += 1
                else:
                    claims[check_reversi(before, sentence, *lines)] += 1
            elif judged.mark and judged.played.line[1:]:
                assert explanation(before, judged).startswith("Play could go on ")
    assert kinds <= claims.keys()
    assert claims.total() >= 3 * games
