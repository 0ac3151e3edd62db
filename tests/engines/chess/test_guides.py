"""Polyglot books and Syzygy tables at the root."""

import random
import shutil
import struct
from collections import Counter
from contextlib import closing

import chess
import chess.polyglot
import pytest

from arena import AlphaBeta, Context, InputError, Limits, Side, play_game
from tests.engines.chess.searchers import CHESS, think


def write_book(path, entries):
    """Each entry is (FEN, move, weight). Castling is written as the king taking its rook."""
    rows = []
    for fen, name, weight in entries:
        move = chess.Move.from_uci(name)
        rows.append((chess.polyglot.zobrist_hash(chess.Board(fen)), move.to_square | move.from_square << 6, weight, 0))
    path.write_bytes(b"".join(struct.pack(">QHHI", *row) for row in sorted(rows)))
    return str(path)


def test_book_moves_are_played_by_weight_and_then_the_search_takes_over(tmp_path):
    moves = {"a2a3": 3, "h2h3": 1, "b2b3": 0, "a1a8": 50}
    book = write_book(tmp_path / "book.bin", [(chess.STARTING_FEN, *entry) for entry in moves.items()])
    with closing(AlphaBeta(book=book)) as player:
        contexts = (Context(Limits(depth=1), random.Random(seed)) for seed in range(200))
        played = Counter(player.choose(CHESS.start(), context) for context in contexts)
        assert played.keys() == {"a2a3", "h2h3"}
        assert 130 < played["a2a3"] < 170
        assert think(player, "a3", depth=3).depth == 3


def test_a_book_castles(tmp_path):
    fen = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"
    with closing(AlphaBeta(book=write_book(tmp_path / "book.bin", [(fen, "e1h1", 1)]))) as player:
        assert think(player, fen, depth=1).pv == ("e1g1",)


def test_the_checksum_follows_the_content(tmp_path):
    checksums = []
    for name, move in (("a", "e2e4"), ("b", "e2e4"), ("c", "d2d4")):
        with closing(CHESS.open_guide("book", write_book(tmp_path / name, [(chess.STARTING_FEN, move, 1)]))) as book:
            checksums.append(book.checksum())
    assert checksums[0] == checksums[1] != checksums[2]


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "cannot read"), (b"", "not a Polyglot"), (b"1. e4", "not a Polyglot"), (b"z" * 16 + b"a" * 16, "sorted")],
)
def test_a_bad_book_is_refused(tmp_path, content, message):
    if content is not None:
        (tmp_path / "book.bin").write_bytes(content)
    with pytest.raises(InputError, match=message):
        CHESS.open_guide("book", str(tmp_path / "book.bin"))


def test_bad_tables_are_refused(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        CHESS.open_guide("syzygy", str(tmp_path / "missing"))
    with pytest.raises(InputError, match="both kinds"):
        CHESS.open_guide("syzygy", str(tmp_path))
    (tmp_path / "KQvK.rtbw").write_bytes(bytes(80))
    with pytest.raises(InputError, match=r"KQvK\.rtbw is damaged"):
        CHESS.open_guide("syzygy", str(tmp_path))


@pytest.mark.reference
def test_a_published_book(reference):
    with closing(AlphaBeta(book=str(reference / "chess/polyglot/lasker-trap.bin"))) as player:
        found = think(player, "rnbqk1nr/ppp2ppp/8/4P3/1BP5/8/PP2KpPP/RN1Q1BNR b kq - 1 7", depth=1)
    assert (found.pv, found.depth) == (("f2g1n",), 0)


@pytest.fixture
def syzygy(reference):
    return str(reference / "chess/syzygy")


@pytest.mark.reference
def test_the_tables_give_the_published_results(reference, syzygy):
    covered = 0
    with closing(CHESS.open_guide("syzygy", syzygy)) as tables:
        for line in (reference / "chess/epd/endgame.epd").read_text().splitlines():
            board, operations = chess.Board.from_epd(line)
            position = CHESS.start(board.fen())
            if not position.outcome() and (guidance := tables.guide(position, random.Random())):
                value = guidance.score.value
                assert 2 * ((value > 0) - (value < 0)) == operations["wdl"], line
                covered += 1
    assert covered >= 10


@pytest.mark.reference
@pytest.mark.parametrize("fen", ["8/8/8/4k3/8/8/8/KBN5 w - - 0 1", "8/8/8/1k6/8/8/K5P1/8 w - - 0 1"])
@pytest.mark.slow
def test_with_the_tables_one_ply_wins_hard_endings(syzygy, fen):
    game = play_game(CHESS, AlphaBeta(syzygy=syzygy), AlphaBeta(syzygy=syzygy), Limits(depth=1), start=fen)
    assert (game.outcome.winner, game.outcome.reason) == (Side.FIRST, "checkmate")


@pytest.mark.reference
@pytest.mark.parametrize(("clock", "wins"), [(69, True), (70, False)])
def test_a_mate_in_31_plies_counts_only_within_the_fifty_moves(syzygy, clock, wins):
    with closing(AlphaBeta(syzygy=syzygy)) as player:
        score = think(player, f"8/8/8/8/8/2k5/1R6/K7 w - - {clock} 90", depth=1).score
    assert (score.proven, score.value > 0) == (True, wins)


@pytest.mark.reference
def test_a_missing_table_leaves_the_choice_to_the_search(syzygy, tmp_path):
    for name in ("KQvK.rtbw", "KQvK.rtbz"):
        shutil.copy(f"{syzygy}/{name}", tmp_path)
    with closing(CHESS.open_guide("syzygy", str(tmp_path))) as tables:
        assert tables.guide(CHESS.start("8/8/8/8/8/2k5/1R6/K7 w - - 0 1"), random.Random()) is None
