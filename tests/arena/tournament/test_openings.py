import gzip
import itertools

import pytest

from arena import InputError, get_game
from arena.tournament.openings import generate_openings, load_openings

CHESS, REVERSI = get_game("chess"), get_game("reversi")
PGN = '[Event "Zoë"]\n\n1. e4 {best by test\n} e5 (1... c5 2. Nf3 (2. c3)) 2.Nf3! $1 1-0\n[Event "b"]\n1. d4\n\nd5 *\n'


def load(game, tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_openings(game, str(tmp_path / name))


@pytest.mark.parametrize("game", [CHESS, REVERSI], ids=repr)
def test_the_built_in_suite_has_a_thousand_distinct_playable_positions(game):
    positions = [game.replay(*opening) for opening in load_openings(game, "builtin")]
    assert len({position.key() for position in positions}) == len(positions) >= 1000
    assert not any(position.outcome() for position in positions)


def test_generated_openings_are_distinct_and_repeatable():
    one, other = (
        [each.recipe() for each in itertools.islice(generate_openings(REVERSI, 6, 2, 5, 1), 20)] for _ in "ab"
    )
    assert one == other
    assert {len(moves) for _, moves in one} == {6}
    assert len(set(one)) == 20


def test_chess960_gives_every_start():
    assert len({opening.start for opening in load_openings(CHESS, "chess960")}) == 960


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    openings = load(CHESS, tmp_path, "a.pgn", PGN.replace("\n", line_end).encode(encoding))
    assert [opening.moves for opening in openings] == [("e2e4", "e7e5", "g1f3"), ("d2d4", "d7d5")]
    openings = load(REVERSI, tmp_path, "a.txt", "# Zoë's\nF5D6\n\nf5 f6\n".replace("\n", line_end).encode(encoding))
    assert [opening.moves for opening in openings] == [("f5", "d6"), ("f5", "f6")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.epd", gzip.compress(b"e4", mtime=0)[:-4], "a.epd is damaged or cut short"),
        ("a.epd", "\n\n4k3/8/8/8/8/8/8/4K2P w - -", "a.epd, line 3: impossible position"),
        ("a.fen", "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "line 1: the game is already over"),
        ("a.epd", "# nothing", "holds no opening"),
        ("a.pgn", PGN.replace("Nf3!", "Sf3"), "line 4: 'Sf3' is not a legal move"),
        ("a.pgn", PGN.replace("}", ""), "line 3: unmatched {"),
        ("a.pgn", PGN.replace("))", ")"), "line 4: unmatched \\("),
        ("a.pgn", '[Variant "Crazyhouse"]\n1. e4 *', "Crazyhouse"),
        ("a.pgn", "1. e4 -- 2. d4 *", "not a legal move"),
        ("a.bin", b"x" * 17, "no Polyglot book"),
    ],
)
def test_a_bad_suite_is_refused_with_the_file_and_line(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        load(CHESS, tmp_path, name, content)


@pytest.mark.reference
@pytest.mark.parametrize(
    ("game", "name", "plies"),
    [
        (CHESS, "chess/openings/openings.epd", [0] * 100),
        (CHESS, "chess/openings/black-to-move.epd", [0]),
        (CHESS, "chess/openings/openings.pgn", [16] * 5),
        (CHESS, "chess/openings/dfrc.pgn", [0] * 4),
        (CHESS, "chess/pgn/kasparov-deep-blue-1997.pgn", [89, 89, 95, 111, 98, 37]),
        (CHESS, "chess/pgn/chessbase-empty-line.pgn", [134]),
        (REVERSI, "othello/xot-large.txt", [8] * 10_784),
        (REVERSI, "othello/ffo/fforum-1-19.obf", [0] * 19),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_real_suites(reference, game, name, plies):
    assert [len(opening.moves) for opening in load_openings(game, str(reference / name))] == plies


@pytest.mark.reference
def test_a_polyglot_book_gives_its_lines(reference):
    openings = load_openings(CHESS, str(reference / "chess/polyglot/performance.bin"))
    assert {opening.moves[0] for opening in openings} == {"e2e4", "d2d4", "c2c4"}
    assert max(len(opening.moves) for opening in openings) == 8
