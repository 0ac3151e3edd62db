import random

import chess
import pytest

from arena import Side, get_game
from engines.editing import Draft, editor_for
from engines.position import Piece
from engines.reversi.stability import stable_discs
from tests.positions import random_line

CHESS, REVERSI = get_game("chess"), get_game("reversi")


def flaws_of(game, text):
    editor = editor_for(game)
    return editor.flaws(editor.read(text))


def discs(black, white, turn="X"):
    squares = [column + row for row in "12345678" for column in "abcdefgh"]
    return "".join("X" if each in black else "O" if each in white else "-" for each in squares) + f" {turn}"


@pytest.mark.parametrize(
    ("game", "text", "words", "squares", "is_fatal"),
    [
        (CHESS, "8/8/8/8/8/8/8/K7 w", "Black has no king", "", True),
        (CHESS, "k7/8/8/8/8/8/8/K1K5 w", "White has 2 kings", "a1 c1", True),
        (CHESS, "8/8/8/8/8/8/k7/K7 w", "next to each other", "a1 a2", True),
        (CHESS, "k6p/8/8/8/8/8/8/K7 w", "first or last rank", "h8", True),
        (CHESS, "k6R/8/8/8/8/8/8/K7 w", "Black is in check on White's turn", "a8 h8", True),
        (CHESS, "k7/2N5/1N6/8/8/8/8/K7 b", "No single move of White's", "a8 b6 c7", True),
        (CHESS, "k7/8/8/8/8/8/PPPPPPPP/KB1B4 w", "need 1 of its pawns promoted", "b1 d1", True),
        (CHESS, "rnbqkbnr/pppppppp/8/8/8/P7/P7/4K3 w", "need 1 of Black's men taken", "a2 a3", False),
        (REVERSI, discs("d5 e4", "d4"), "centre squares", "e5", False),
        (REVERSI, discs("d5 e4 a1", "d4 e5"), "No move can have put", "a1", False),
        (REVERSI, discs("d5 e4 e5 f5", "d4", "X"), "White cannot have made the last move", "", False),
    ],
)
def test_a_flaw_is_named_with_its_squares(game, text, words, squares, is_fatal):
    (flaw,) = flaws_of(game, text)
    assert words in flaw.text
    assert (sorted(flaw.squares), flaw.is_fatal) == (squares.split(), is_fatal)


@pytest.mark.parametrize(
    "start", [REVERSI.start(), CHESS.start(), CHESS.start("rk2r3/pppppppp/8/8/8/8/PPPPPPPP/RK2R3 w EAea - 0 1")]
)
def test_positions_from_games_have_no_flaw_and_pass_through_the_editor_unchanged(start):
    editor = editor_for(start.game)
    for position in (each for seed in range(3) for each in random_line(start.game, seed, 70, str(start))):
        draft = editor.draft_of(position)
        assert editor.flaws(draft) == []
        assert start.game.start(str(editor.sketch(draft))).key() == position.key()


def test_a_chess_draft_has_a_fatal_flaw_exactly_when_python_chess_refuses_it():
    editor, rng, verdicts = editor_for(CHESS), random.Random(1), set()
    for _ in range(300):
        kinds = rng.choices(editor.kinds, (1, 5, 9, 5, 5, 12), k=rng.randrange(16))
        pieces = [*(Piece(side, "king") for side in Side), *(Piece(rng.choice(list(Side)), kind) for kind in kinds)]
        draft = Draft(dict(zip(rng.sample(chess.SQUARE_NAMES, len(pieces)), pieces, strict=True)), Side.FIRST)
        draft = Draft(draft.pieces, draft.turn, frozenset(editor.switches_for(draft)))
        is_valid = editor.sketch(draft).board.is_valid()
        assert any(flaw.is_fatal for flaw in editor.flaws(draft)) != is_valid
        verdicts.add(is_valid)
    assert verdicts == {True, False}


def test_castling_and_en_passant_are_offered_only_where_the_pieces_allow_them():
    editor = editor_for(CHESS)
    draft = editor.draft_of(CHESS.start("e4 a6 e5 d5"))
    assert draft.switches == {"e1h1", "e1a1", "e8h8", "e8a8", "d6"}
    assert editor.tidied(draft.with_piece("h1", None).with_piece("e5", None)).switches == {"e1a1", "e8h8", "e8a8"}


def test_stable_discs_are_never_flipped_and_include_a_corners_wedge():
    wedge = "a1 b1 c1 a2 b2 a3"
    assert stable_discs(REVERSI.start(discs(f"{wedge} d3 e1", "d4 e5"))) == set(wedge.split())
    for seed in range(8):
        kept = {}
        for position in random_line(REVERSI, seed, 120):
            assert kept.items() <= position.pieces().items()
            kept |= {square: position.pieces()[square] for square in stable_discs(position)}
        assert len(kept) > 30
