"""Files as other programs write them. Those in `cases` each stand for a kind."""

import json
import re
from pathlib import Path

import pytest

from arena.library.reading import ReadingProblem, read_file
from arena.settings.event import Event
from arena.tournament.entry import plan_event
from arena.tournament.openings import load_openings
from engines.catalog import get_game
from engines.position import Outcome, Side
from tests.engines.files.samples import only_game, read, whole
from tests.support import arena, arena_json, write

CASES = Path(__file__).parent / "cases"
CHESS, REVERSI = get_game("chess"), get_game("reversi")
FIRST, SECOND = Side
WITH_A_PASS = ("d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1", "pass", "e3")


def case(name):
    return (CASES / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "game", "games", "note"),
    [
        ("tag-names.pgn", CHESS, [(3, None)], ""),
        ("move-zero.pgn", CHESS, [(3, None)], ""),
        ("leftover-castling.pgn", CHESS, [(1, FIRST)], "castling rights KQkq lack a king or rook, and were dropped"),
        ("null-move.pgn", CHESS, [(5, FIRST)], "null move"),
        ("black-dots.pgn", CHESS, [(4, FIRST)], ""),
        ("odd-results.pgn", CHESS, [(0, FIRST), (3, None)], "game 2, line 8: the result '1/2-0' is not understood"),
        ("xot.pgn", REVERSI, [(8, None)], ""),
        ("reversi-plain-result.pgn", REVERSI, [(9, FIRST)], ""),
        ("unfinished.ggf", REVERSI, [(3, None)], ""),
        ("othello.sgf", REVERSI, [(3, None)], ""),
        ("quest.json", REVERSI, [(3, None)], ""),
    ],
)
def test_plies_winners_and_notes(name, game, games, note):
    found = list(read_file(CASES / name))
    notes = [str(each) for each in found if isinstance(each, ReadingProblem)]
    read_games = [each for each in found if not isinstance(each, ReadingProblem)]
    assert [(each.game, len(each.moves), each.outcome and each.outcome.winner) for each in read_games] == [
        (game, *each) for each in games
    ]
    assert [note in each and "more remarks" not in each for each in notes] == [True] * bool(note)
    assert not any(each.outcome for each, (_, winner) in zip(read_games, games, strict=True) if winner is None)


def test_the_counters_of_epd_count_everywhere():
    fen = "8/8/4k3/8/8/3RK3/8/8 w - - 98 120"
    assert load_openings(CHESS, str(CASES / "counters.epd")) == [(fen, ())]
    assert str(CHESS.start(case("counters.epd"))) == str(only_game(case("counters.epd")).start) == fen
    assert str(CHESS.start('8/8/4k3/8/8/3RK3/8/8 w - - c0 "x; hmvc 9;";')).endswith(" 0 1")


def test_odd_tags_are_exported_under_names_that_pgn_allows():
    game = only_game('[Größe "1"]\n' + case("tag-names.pgn"))
    tags = dict(re.findall(r'^\[([A-Za-z0-9_]+) "(.*)"\]$', CHESS.files.write(game), re.MULTILINE))
    assert [tags[name] for name in ("WhiteAccuracy", "WhiteKind", "TimeControl")] == ["91", "human", "300"]
    assert "1" in tags.values()


def test_what_follows_a_null_move_is_a_comment():
    assert read(case("null-move.pgn"))[0][0].end.comment == "Z0 4. Ng5"


@pytest.mark.parametrize("side_line", ["($142 1... c5)", "(1... $142 c5)", "(⌓ {or} c5)", "($142 1... c5 $142)"])
def test_a_glyph_before_a_move_is_that_moves(side_line):
    game = only_game(case("glyph-before-move.pgn").replace("($142 1... c5)", side_line))
    assert [(node.move, node.glyphs) for node in game.root.walk() if node.glyphs] == [("c7c5", (142,))]


@pytest.mark.parametrize(
    "moves",
    [
        "1. e4 (1. c4 c5)\n1. e5 2. Nf3 *",
        "1. e4 (1. c4 c5)\n1. … e5 2. Nf3 *",
        "1. e4 {so}\n\n1.  ...  e5\n2. Nf3 *",
        '[FEN "k7/8/2K5/8/8/8/7r/1R6 w - - 0 0"]\n0. Kd5 Rd2+\n1. Ke4 *',
        '[FEN "k7/8/2K5/8/8/8/7r/1R6 b - - 0 0"]\n0... Rd2\n1. Kc5 Rd3 *',
    ],
)
def test_a_move_numbered_one_need_not_begin_a_game(moves):
    assert len(only_game(moves).moves) == 3


@pytest.mark.parametrize(
    ("result", "winner"),
    {"-:+": SECOND, "+/-": FIRST, "-/+": SECOND, "-:-": None, "0-0": None, "0-½": None, "1-1": None}.items(),
)
@pytest.mark.parametrize("moves", ["", "1. e4 e5"])
def test_forfeits_and_odd_results(result, winner, moves):
    games, notes = read(f'[Event "a"]\n[Result "{result}"]\n\n{moves} {result} {{so}}\n\n' * 2)
    outcome = winner and Outcome(winner, "unknown")
    assert [(len(game.moves), game.outcome, game.end.glyphs) for game in games] == [(2 * bool(moves), outcome, ())] * 2
    assert [note.is_left_out for note in notes] == [False, False] * (winner is None)


def test_only_the_castling_rights_that_cannot_exist_are_dropped(tmp_path):
    line, notes = "r3k3/8/8/8/8/8/8/4K2R w KQkq -", []
    (game,), (note,) = read(line)
    (opening,) = load_openings(CHESS, str(write(tmp_path / "a.epd", line)), on_note=notes.append)
    assert str(game.start) == opening.start == "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1"
    assert "cut to Kq" in note.cause
    assert notes == [f"{tmp_path / 'a.epd'}, line 1: {note.cause}"]
    event = Event(game="chess", players=("random", "random"), openings=str(tmp_path / "a.epd"))
    assert plan_event(event).warnings == [f"{notes[0]}."]


def test_the_game_that_is_asked_for_is_the_only_one_that_comes_in(tmp_path):
    either = write(tmp_path / "either.pgn", '[Event "a"]\n\n1. c4 c5 1-0')
    assert arena_json("import", either)["game"] == "chess"
    assert arena_json("import", either, "--game", "reversi")["game"] == "reversi"
    chess = write(tmp_path / "chess.pgn", f"{either.read_text()}\n\n{case('black-dots.pgn')}")
    for command in ("import", "review"):
        assert "holds Chess, not Reversi" in arena(command, chess, "--game", "reversi", status=2).stderr
    assert only_game('[Event "a"]\n\n1. c4 c5 2. c6 *', CHESS).game is REVERSI


@pytest.mark.parametrize(
    ("notes", "readout"),
    [
        ("//1.2000000000000002", "1.2s"),
        ("/-0.30000000000000004/1.0E-4", "-0.30 0.0001s"),
        ("/1,5/.5", "+1.50 0.5s"),
    ],
)
def test_ggf_numbers_as_programs_print_them(notes, readout):
    game = only_game(case("long-decimals.ggf").replace("//1.2000000000000002", notes))
    assert game.root.children[0].readout == readout


def test_sgf_with_either_kind_of_square():
    game = only_game(case("othello.sgf"))
    assert (str(game.start), game.moves) == (str(REVERSI.start()), ("f5", "f6", "e6"))
    assert whole(only_game("(;GM[2]PB[Ada]PW[Bo]\n;B[fe];W[ff]\n;B[ef])")) == whole(game)
    assert game.names == {FIRST: "Ada", SECOND: "Bo"}


def test_sgf_with_side_lines_comments_and_a_set_up():
    game = only_game("(;GM[2]DT[2024-03-17]AB[aa:ba][hh]AW[ca][hg]PL[B]RE[W+R](;B[da]C[a \\] (b;\n)])(;B[hf]))")
    assert str(game.start) == "XXO-----" + "-" * 47 + "O" + "-------X X"
    assert [(node.move, node.comment) for node in game.root.children] == [("d1", "a ] (b; )"), ("h6", "")]
    assert (game.outcome, game.tags) == (Outcome(SECOND, "resignation"), {"Date": "2024.03.17"})


@pytest.mark.parametrize("a_pass", ["", ";B[]", ";B[tt]", ";B[PA]"])
@pytest.mark.parametrize(
    ("result", "outcome"), [("B+4", Outcome(FIRST, "unknown", 4)), ("W+", Outcome(SECOND, "unknown"))]
)
def test_sgf_passes_and_results(a_pass, result, outcome):
    game = only_game(f"(;FF[4]GM[2]RE[{result}];B[d3];W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1]{a_pass};W[e3])")
    assert (game.moves, game.outcome) == (WITH_A_PASS, outcome)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("(;GM[1]SZ[19];B[pd])", "another game"),
        ("(;GM[2]SZ[10];B[fe])", "only 8×8"),
        ("(;GM[2];B[fe];B[ff])", "out of turn"),
        ("(;GM[2];B[fe];AW[aa])", "after the first move"),
        ("(;GM[2];B[fe]", "cut short"),
    ],
)
def test_a_bad_sgf_game_spoils_no_other(bad, cause):
    games, (problem,) = read(f"{case('othello.sgf')}{bad}\n{case('othello.sgf')}")
    assert (len(games), problem.number, problem.line) == (2, 2, 3)
    assert cause in problem.cause


def test_othello_quest_alone_in_a_list_and_on_lines():
    text, game = case("quest.json"), only_game(case("quest.json"))
    assert (game.moves, game.names) == (("f5", "f6", "e6"), {FIRST: "Ada", SECOND: "Bo"})
    assert only_game('{"position": {"moves": []}, "players": [{"id": "a", "name": null}]}').names == {FIRST: "a"}
    for many in (f"{text}\n{text}", json.dumps([json.loads(text)] * 2, indent=2), f'{{"games": [{text}, {text}]}}'):
        assert list(map(whole, read(many)[0])) == [whole(game)] * 2
    games, problems = read(f'[{text}, {text.replace("f6", "7776FU")}, {{"error": "gone"}}]')
    assert (len(games), [problem.number for problem in problems]) == (1, [2, 3])


@pytest.mark.parametrize(
    ("status", "outcome"),
    [
        ("LOSE:RESIGN", Outcome(SECOND, "resignation")),
        ("LOSE:TIMEUP", Outcome(SECOND, "timeout")),
        ("SCORE:-6", Outcome(SECOND, "unknown", 6)),
    ],
)
def test_othello_quests_passes_times_and_results(status, outcome):
    moves = [{"m": move.replace("pass", "-"), "t": 1250} for move in WITH_A_PASS] + [{"s": status}]
    game = only_game(json.dumps({"created": "2024-03-17T12:05:00.120Z", "position": {"moves": moves}}))
    assert (game.moves, game.outcome, game.end.readout) == (WITH_A_PASS, outcome, "1.25s")
    assert game.tags == {"Date": "2024.03.17", "Time": "12:05:00", "TimeZone": "UTC"}


@pytest.mark.parametrize(("name", "plies"), {"xot.pgn": 8, "unfinished.ggf": 3, "othello.sgf": 3}.items())
def test_reversi_games_serve_as_openings(name, plies):
    assert [len(opening.moves) for opening in load_openings(REVERSI, str(CASES / name))] == [plies]
